package dev.halocline.actors;

import dev.halocline.Elements;
import dev.halocline.Subdomain;
import dev.halocline.mesh.RefusedException;

/** Where one subdomain's elements go, and whence it gets others. New counts hold only once all subdomains have agreed. */
final class Routing {
    private final ExportSource exports;
    private Meetings.Announcement proposed = Meetings.Announcement.of(new Manifest());
    private Meetings.Announcement agreed = proposed;

    /** Hears of an export, and of its place in the send buffer, which is -1 if it is dropped. */
    interface Visitor {
        void visit(int element, int place, int image);
    }

    Routing(ExportSource exports) {
        this.exports = exports;
    }

    void look(Subdomain subdomain) {
        exports.look(subdomain);
    }

    Meetings.Announcement announce() {
        try {
            proposed = Meetings.Announcement.of(exports.count());
        } catch (RefusedException refusal) {
            proposed = new Meetings.Announcement(new Manifest(), new Manifest(), refusal);
        }
        return proposed;
    }

    /** Takes the counts that were announced, after which the exports are to be {@link #place placed}. */
    void agree() {
        agreed = proposed;
    }

    /** Sorts the exports by destination, and otherwise keeps their order. */
    void place(Visitor visitor) {
        Manifest outgoing = outgoing();
        int[] next = outgoing.starts();
        exports.forEach((element, destination, image) ->
                visitor.visit(element, destination == Elements.DROP ? -1 : next[outgoing.find(destination)]++, image));
        exports.forget();
    }

    Manifest outgoing() {
        return agreed.outgoing();
    }

    Manifest incoming() {
        return agreed.incoming();
    }
}
