package dev.halocline.cli.doctor;

import dev.halocline.config.MpiSettings;
import dev.halocline.gpu.MemoryKind;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.mpi.World;
import dev.halocline.transport.probe.Proof;
import dev.halocline.transport.probe.Proofs;
import java.util.Optional;

/** Prints what a job knows of its MPI. Host memory stands in for a GPU's. */
final class AskingRank {
    private AskingRank() {}

    public static void main(String[] arguments) {
        Ranks ranks = Ranks.of(World.join(MpiSettings.DEFAULT), Optional.empty());
        Proof proof = new Proofs(MpiSettings.DEFAULT, MemoryKind.HOST).forJob(ranks);
        System.out.println(proof.holds() + ": " + proof.reason());
    }
}
