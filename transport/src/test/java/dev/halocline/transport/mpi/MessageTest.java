package dev.halocline.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.halocline.gpu.Memory;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.transport.mpi.Binding.Direction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTest {
    @ParameterizedTest
    @CsvSource({
        "HOST, 4000, 0+4000",
        "HOST, 5184, 0+4000 4000+1184",
        "PINNED, 12000, 0+4000 4000+4000 8000+4000",
        "HOST, 12001, 0+12001",
        "DEVICE, 5184, 0+5184",
        "MANAGED, 5184, 0+5184"
    })
    void onlyHostMemoryJustOverTheEagerLimitGoesInPieces(MemoryKind kind, long bytes, String pieces) {
        assertThat(Message.split(Direction.SEND, new Memory(kind, 64, bytes), 1, 0, Message.LARGEST_PIECE))
                .map(piece -> (piece.address() - 64) + "+" + piece.count())
                .containsExactly(pieces.split(" ", -1));
    }
}
