package dev.halocline.actors;

/** Adds up stretches of the host's time. For one thread at a time. */
final class HostClock {
    private long total;
    private long since;
    private boolean running;

    void setRunning(boolean run) {
        if (run == running) {
            return;
        }
        long now = System.nanoTime();
        total += running ? now - since : 0;
        since = now;
        running = run;
    }

    void resume() {
        setRunning(true);
    }

    void pause() {
        setRunning(false);
    }

    /** Stops, and returns the total in nanoseconds. The next one starts from zero. */
    long take() {
        pause();
        long taken = total;
        total = 0;
        return taken;
    }
}
