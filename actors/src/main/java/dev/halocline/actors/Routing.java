package dev.halocline.actors;

import dev.halocline.Subdomain;
import dev.halocline.mesh.RefusedException;

/** Where one subdomain's elements go, and whence it gets others. New counts hold only once all subdomains have agreed. */
final class Routing {
    private final ExportSource source;
    private final ExportList exports = new ExportList();
    private Meetings.Announcement proposed = Meetings.Announcement.of(new Manifest());
    private Meetings.Announcement agreed = proposed;

    Routing(ExportSource source) {
        this.source = source;
    }

    void look(Subdomain subdomain) {
        source.look(subdomain);
    }

    Meetings.Announcement announce() {
        try {
            exports.clear();
            source.collect(exports);
            proposed = Meetings.Announcement.of(exports.count());
        } catch (RefusedException refusal) {
            proposed = new Meetings.Announcement(new Manifest(), new Manifest(), refusal);
        }
        return proposed;
    }

    /** Takes the counts that were announced, and returns the {@link ExportList#takePlaces places} of the exports. */
    int[] agree() {
        agreed = proposed;
        return exports.takePlaces(outgoing());
    }

    ExportList exports() {
        return exports;
    }

    Manifest outgoing() {
        return agreed.outgoing();
    }

    Manifest incoming() {
        return agreed.incoming();
    }
}
