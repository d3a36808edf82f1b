package dev.halocline.examples.existing;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Arrays;

/** The few calls of Open MPI that an existing code makes itself. */
@SuppressWarnings("restricted")
final class OwnMpi {
    private static final int THREAD_SERIALIZED = 2;

    private final Arena arena = Arena.global();
    private final SymbolLookup library;

    OwnMpi(Path libmpi) {
        library = SymbolLookup.libraryLookup(libmpi, arena);
        call("MPI_Init_thread", MemorySegment.NULL, MemorySegment.NULL, THREAD_SERIALIZED, arena.allocate(JAVA_INT));
    }

    MemorySegment world() {
        return library.findOrThrow("ompi_mpi_comm_world");
    }

    int ask(String question, MemorySegment communicator) {
        MemorySegment answer = arena.allocate(JAVA_INT);
        call(question, communicator, answer);
        return answer.get(JAVA_INT, 0);
    }

    MemorySegment worldReversed() {
        MemorySegment made = arena.allocate(ADDRESS);
        call("MPI_Comm_split", world(), 0, -ask("MPI_Comm_rank", world()), made);
        return made.get(ADDRESS, 0);
    }

    double sum(double share, MemorySegment communicator) {
        MemorySegment total = arena.allocate(JAVA_DOUBLE);
        call(
                "MPI_Allreduce",
                arena.allocateFrom(JAVA_DOUBLE, share),
                total,
                1,
                library.findOrThrow("ompi_mpi_double"),
                library.findOrThrow("ompi_mpi_op_sum"),
                communicator);
        return total.get(JAVA_DOUBLE, 0);
    }

    void call(String name, Object... arguments) {
        MemoryLayout[] layouts = Arrays.stream(arguments)
                .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            assertThat(Linker.nativeLinker()
                            .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, layouts))
                            .invokeWithArguments(arguments))
                    .isEqualTo(0);
        } catch (Throwable e) {
            throw new AssertionError(name, e);
        }
    }
}
