package dev.halocline.actors;

import dev.halocline.ElementType;
import dev.halocline.Field;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.plan.FieldShape;

record DeclaredField(int index, String name, ElementType type, Ghost ghost) implements Field, DeclaredStorage {
    FieldShape shape() {
        return new FieldShape(type.bytes(), ghost);
    }

    @Override
    public long bytes(Box interior) {
        return shape().layout(interior).bytes();
    }

    @Override
    public String toString() {
        return "the field " + name;
    }
}
