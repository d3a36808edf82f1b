package dev.halocline.transport;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A domain's transport. Where both paths work it is chosen late, since the faster one depends on the messages. */
public final class SelectedTransport implements Transport {
    private final Function<TransportSelection, Transport> opener;
    private volatile TransportSelection selection;
    private volatile @Nullable Transport opened;

    /** @param opener is called once, as soon as the choice is final */
    public SelectedTransport(TransportSelection selection, Function<TransportSelection, Transport> opener) {
        this.selection = selection;
        this.opener = opener;
        if (selection.contest().isEmpty()) {
            opened = opener.apply(selection);
        }
    }

    public TransportSelection selection() {
        return selection;
    }

    /** Makes the choice final, as in {@link TransportSelection#forMessages}. It must come before the first channel. */
    public void settle(Ranks ranks, List<List<Long>> messages) {
        if (opened == null) {
            selection = selection.forMessages(ranks, messages);
            opened = opener.apply(selection);
        }
    }

    @Override
    public Channel open(List<Port> ports, Channel.Listener listener) {
        return Objects.requireNonNull(opened).open(ports, listener);
    }

    @Override
    public void close() {
        Optional.ofNullable(opened).ifPresent(Transport::close);
    }
}
