package dev.halocline.actors;

import dev.halocline.Kernel;

record DeclaredKernel(dev.halocline.gpu.Kernel loaded) implements Kernel {
    @Override
    public String name() {
        return loaded.name();
    }

    @Override
    public String toString() {
        return "the kernel " + name();
    }
}
