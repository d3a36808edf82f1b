package dev.halocline.actors;

import akka.actor.typed.ActorRef;
import dev.halocline.actors.SubdomainActor.Lent;
import dev.halocline.actors.SubdomainActor.Returned;
import dev.halocline.gpu.Event;
import dev.halocline.gpu.Stream;
import dev.halocline.metrics.Lane;
import dev.halocline.metrics.Phase;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Local copy: neighbours in one process lend each other their fields, and each copies into its own ghosts. */
final class LocalRoute implements Route {
    private final int subdomain;
    private final int exchange;
    private final int[] neighbours;
    private final List<ActorRef<SubdomainActor.Command>> actors;
    private final long[] slots;
    private final IncomingHalos incoming;
    private final Returned receipt;
    private final Lane lane;
    private final BitSet onLoan = new BitSet();
    private long turn = -1;

    LocalRoute(Assignment assignment, Resources resources, Stream stream, Lane lane, Wiring wiring) {
        this.lane = lane;
        subdomain = assignment.subdomain();
        exchange = assignment.exchange().index();
        neighbours = assignment.plan().localNeighbours().stream()
                .mapToInt(Integer::intValue)
                .toArray();
        actors = Arrays.stream(neighbours).mapToObj(wiring.subdomain()).toList();
        slots = new long[assignment.exchange().members().size() * (neighbours.length + 1)];
        incoming = new IncomingHalos(
                lane.stopwatch(resources.device(), Phase.LOCAL_COPY),
                stream,
                resources.replaying(assignment.localCopy()),
                slots,
                neighbours.length);
        receipt = new Returned(exchange, subdomain);
    }

    @Override
    public IncomingHalos incoming() {
        return incoming;
    }

    @Override
    public void start(long turn, long[] fields, @Nullable Event written) {
        this.turn = turn;
        System.arraycopy(fields, 0, slots, 0, fields.length);
        incoming.expectAll();
        Lent loan = new Lent(exchange, turn, subdomain, fields, written);
        for (int i = 0; i < neighbours.length; i++) {
            if (neighbours[i] == subdomain) {
                onLent(loan);
            } else {
                onLoan.set(i);
                actors.get(i).tell(loan);
            }
        }
    }

    void onLent(Lent loan) {
        if (loan.turn() != turn && loan.turn() != turn + 1) {
            throw new IllegalStateException("A loan of turn %d met turn %d".formatted(loan.turn(), turn));
        }
        int neighbour = Arrays.binarySearch(neighbours, loan.lender());
        long[] fields = loan.fields();
        System.arraycopy(fields, 0, slots, fields.length * (neighbour + 1), fields.length);
        incoming.offer(neighbour, loan.written());
    }

    @Override
    public void onCopied(BitSet copied) {
        for (int i = copied.nextSetBit(0); i >= 0; i = copied.nextSetBit(i + 1)) {
            if (neighbours[i] != subdomain) {
                actors.get(i).tell(receipt);
            }
        }
    }

    void onReturned(int borrower) {
        onLoan.clear(Arrays.binarySearch(neighbours, borrower));
    }

    @Override
    public boolean isComplete() {
        return incoming.isComplete() && onLoan.isEmpty();
    }

    @Override
    public void record() {
        lane.record(Phase.LOCAL_COPY, incoming.takeNanos());
    }

    @Override
    public Optional<Debt> debt() {
        int missing = incoming.firstMissing();
        int owing = missing >= 0 ? missing : onLoan.nextSetBit(0);
        return owing < 0 ? Optional.empty() : Optional.of(new Debt(neighbours[owing], missing >= 0));
    }
}
