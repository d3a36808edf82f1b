package dev.halocline.mesh.plan;

import static java.util.stream.Collectors.toSet;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.RefusedException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which rank has which subdomains. Unless a program says, their counts differ by at most one, and each rank's lie together, in a box where the
 * numbers allow: the subdomains are cut across their longest side, again and again.
 */
public final class Placement {
    private final Decomposition decomposition;
    private final Cuts shares;
    private final int[] rankOf;

    /** There must be at least one subdomain for each rank. */
    public Placement(Decomposition decomposition, int ranks) {
        if (ranks < 1 || ranks > decomposition.count()) {
            throw new IllegalArgumentException("%d subdomains on %d ranks".formatted(decomposition.count(), ranks));
        }
        this.decomposition = decomposition;
        shares = new Cuts(decomposition.count(), ranks);
        rankOf = new int[decomposition.count()];
        place(new ArrayList<>(IntStream.range(0, rankOf.length).boxed().toList()), 0, ranks);
    }

    /** A program's own choice: the rank of each subdomain. */
    public Placement(Decomposition decomposition, int ranks, List<Integer> owners) {
        if (owners.size() != decomposition.count()
                || !Set.copyOf(owners).equals(IntStream.range(0, ranks).boxed().collect(toSet()))) {
            throw new RefusedException(
                    "%s cannot be the owners of %d subdomains. Give a rank from 0 to %d for each, and each rank at least one."
                            .formatted(owners, decomposition.count(), ranks - 1));
        }
        this.decomposition = decomposition;
        shares = new Cuts(decomposition.count(), ranks);
        rankOf = owners.stream().mapToInt(Integer::intValue).toArray();
    }

    public int rankOf(int subdomain) {
        return rankOf[subdomain];
    }

    /** A rank's subdomains, in ascending order. */
    public List<Integer> subdomainsOf(int rank) {
        return IntStream.range(0, rankOf.length)
                .filter(subdomain -> rankOf[subdomain] == rank)
                .boxed()
                .toList();
    }

    private void place(List<Integer> subdomains, int firstRank, int ranks) {
        if (ranks == 1) {
            subdomains.forEach(subdomain -> rankOf[subdomain] = firstRank);
            return;
        }
        Extent spanned = Extent.of(axis -> {
            IntSummaryStatistics at = subdomains.stream()
                    .mapToInt(each -> decomposition.position(each).on(axis))
                    .summaryStatistics();
            return at.getMax() - at.getMin() + 1;
        });
        Extent cells = decomposition.box(0).size();
        Axis longest = Axis.ALL.reversed().stream()
                .filter(axis -> spanned.on(axis) > 1)
                .max(Comparator.comparingLong(axis -> (long) spanned.on(axis) * cells.on(axis)))
                .orElseThrow();
        subdomains.sort(Comparator.<Integer>comparingInt(
                        each -> decomposition.position(each).on(longest))
                .thenComparingInt(each -> each));

        // Equal slabs leave every part a box. Failing those, halve the ranks.
        int slabs = Math.max(2, largestCommonPrime(ranks, spanned.on(longest)));
        Cuts groups = new Cuts(ranks, slabs);
        for (int slab = 0; slab < slabs; slab++) {
            int from = firstRank + groups.start(slab);
            int to = firstRank + groups.start(slab + 1);
            int before = shares.start(firstRank);
            place(subdomains.subList(shares.start(from) - before, shares.start(to) - before), from, to - from);
        }
    }

    /** 1 if the numbers have no factor in common. */
    private static int largestCommonPrime(int one, int other) {
        int rest = BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).intValue();
        for (int factor = 2; factor * factor <= rest; ) {
            if (rest % factor == 0) {
                rest /= factor;
            } else {
                factor++;
            }
        }
        return rest;
    }
}
