package dev.halocline.gpu.cuda;

import dev.halocline.gpu.DeviceException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Starts the NVIDIA driver, and checks what its calls return. */
final class Driver {
    static final String LIBRARY = "libcuda.so.1";

    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";
    private static final int OLDEST_VERSION = 12_000;

    private static boolean started;

    private Driver() {}

    /** Loads JCuda and initialises the driver, or says in a clause why that cannot be done. */
    @SuppressWarnings("restricted")
    static synchronized void start() {
        if (started) {
            return;
        }
        try {
            SymbolLookup.libraryLookup(LIBRARY, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new DeviceException("the NVIDIA driver is not installed", e);
        }
        // A program that uses JCuda itself keeps its own choice of whether errors are thrown.
        load(() -> JCudaDriver.cuDriverGetVersion(new int[1]));
        check(JCudaDriver.cuInit(0), "starting the driver");
        if (version() < OLDEST_VERSION) {
            throw new DeviceException(
                    "the driver is for CUDA %d, and 12 is the oldest that works".formatted(version() / 1000));
        }
        started = true;
    }

    /** The CUDA that the driver serves, such as 12040 for 12.4. */
    static int version() {
        int[] version = {0};
        check(JCudaDriver.cuDriverGetVersion(version), "asking for the driver's version");
        return version[0];
    }

    /** Loads one of JCuda's native libraries, by the first call to its class. */
    static synchronized void load(Runnable firstCall) {
        try {
            loadNatives(firstCall);
        } catch (IOException | LinkageError e) {
            throw new DeviceException(
                    "JCuda's native library did not load (it needs x86-64, and a java.io.tmpdir that allows programs)",
                    e);
        }
    }

    /**
     * JCuda unpacks its library to one fixed name in the temporary folder, and loads whatever it finds there: another
     * rank's half-written file, or another user's. So for that moment it gets a folder of its own.
     */
    private static void loadNatives(Runnable firstCall) throws IOException {
        Path folder = Files.createTempDirectory("halocline-jcuda");
        String usual = System.setProperty(TEMPORARY_FOLDER, folder.toString());
        try {
            firstCall.run();
        } finally {
            System.setProperty(TEMPORARY_FOLDER, usual);
            try (Stream<Path> unpacked = Files.list(folder)) {
                for (Path file : unpacked.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    static void check(int result, String doing) {
        if (result != CUresult.CUDA_SUCCESS) {
            String[] words = {"unknown error"};
            JCudaDriver.cuGetErrorString(result, words);
            throw new DeviceException(
                    "CUDA reported \"%s\" (%s) while %s".formatted(words[0], CUresult.stringFor(result), doing));
        }
    }

    /** Makes a query, which may also report the failure of any earlier work. */
    static <T> boolean isDone(ToIntFunction<T> query, T subject) {
        return succeeds(query, subject, CUresult.CUDA_ERROR_NOT_READY, "running queued work");
    }

    /** Makes a call for which one result other than success is no failure, and returns false for that. */
    static <T> boolean succeeds(ToIntFunction<T> call, T subject, int harmless, String doing) {
        int result;
        try {
            result = call.applyAsInt(subject);
        } catch (CudaException e) {
            // A program has turned JCuda's exceptions on, and they fire for every such result.
            if (CUresult.stringFor(harmless).equals(e.getMessage())) {
                return false;
            }
            throw e;
        }
        if (result == harmless) {
            return false;
        }
        check(result, doing);
        return true;
    }
}
