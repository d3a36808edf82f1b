package dev.halocline.actors;

import java.util.List;
import java.util.function.Consumer;

/**
 * What every subdomain is to do next.
 *
 * @param isStep whether each pass through the stages counts as a step
 */
record Program(List<Stage> stages, long times, boolean isStep) {
    static Program once(Consumer<? super SubdomainMemory> action) {
        return new Program(List.of(new Stage.Task(action)), 1, false);
    }
}
