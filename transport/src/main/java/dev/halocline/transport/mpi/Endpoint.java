package dev.halocline.transport.mpi;

import dev.halocline.metrics.Lane;
import dev.halocline.transport.Port;
import java.util.List;
import java.util.stream.Stream;

/** A port with its two messages on each link. */
record Endpoint(int index, Port port, Lane lane, List<Message> sends, List<Message> receives) {
    Stream<Message> messages() {
        return Stream.concat(sends.stream(), receives.stream());
    }
}
