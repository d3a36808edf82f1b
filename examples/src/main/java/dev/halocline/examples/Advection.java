package dev.halocline.examples;

import static dev.halocline.ElementType.FLOAT64;

import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.Exchange;
import dev.halocline.Field;
import dev.halocline.Reduction;
import dev.halocline.State;
import dev.halocline.Step;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import java.nio.file.Path;
import java.util.function.DoubleBinaryOperator;

/**
 * Carries a tracer through a periodic unit square, by upwind fluxes and two-stage Runge-Kutta steps. The velocities lie
 * on the cells' faces and come from a stream function, so they have no divergence. The greatest sets each time step.
 */
public final class Advection {
    private static final double COURANT = 0.4;

    private final Domain domain;
    private final Flow flow;
    private final Field tracer;
    private final Field stage;
    private final Field alongX;
    private final Field alongY;
    private final Reduction fastest;
    private final State<Clock> clock;
    private final Step step;
    private double end;

    /** A stream function, whose derivatives are periodic. */
    public interface Flow {
        double at(double x, double y, double time);
    }

    private static final class Clock {
        double time;
        double step;
    }

    /** The domain is on the CPU, and has two periodic axes. */
    public Advection(Domain domain, Flow flow, DoubleBinaryOperator initial) {
        this.domain = domain;
        this.flow = flow;
        tracer = domain.field("tracer", FLOAT64, Ghost.of(1));
        stage = domain.field("stage", FLOAT64, Ghost.of(1));
        alongX = domain.field("u", FLOAT64, Ghost.of(0), Axis.X);
        alongY = domain.field("v", FLOAT64, Ghost.of(0), Axis.Y);
        fastest = domain.reduction(Combine.MAX);
        clock = domain.state(_ -> new Clock());
        Exchange first = domain.exchange(Stencil.STAR, tracer, alongX, alongY);
        step = domain.step()
                .compute(this::setVelocities)
                .start(first)
                .reduce(fastest)
                .finish(first)
                .compute(this::predict)
                .exchange(domain.exchange(Stencil.STAR, stage))
                .compute(this::correct);
        Extent size = domain.grid().size();
        domain.forEach(sub -> {
            View q = sub.view(tracer);
            Cells.forEach(
                    sub.box(),
                    (x, y, z) ->
                            q.setDouble(x, y, z, initial.applyAsDouble((x + 0.5) / size.x(), (y + 0.5) / size.y())));
        });
    }

    public Field tracer() {
        return tracer;
    }

    /** Returns the number of steps. */
    public long advanceTo(double time) {
        end = time;
        return domain.repeatUntil(sub -> clock.of(sub).time >= end, Long.MAX_VALUE, step);
    }

    /** In cells per unit of time, and held for the whole step. */
    private void setVelocities(Subdomain sub) {
        double width = domain.grid().size().x();
        double height = domain.grid().size().y();
        double time = clock.of(sub).time;
        View u = sub.view(alongX);
        View v = sub.view(alongY);
        Cells.forEach(sub.box(), (x, y, z) -> {
            double corner = flow.at(x / width, y / height, time);
            u.setDouble(x, y, z, (flow.at(x / width, (y + 1) / height, time) - corner) * width * height);
            v.setDouble(x, y, z, (corner - flow.at((x + 1) / width, y / height, time)) * width * height);
            sub.contribute(fastest, Math.max(Math.abs(u.getDouble(x, y, z)), Math.abs(v.getDouble(x, y, z))));
        });
    }

    private void predict(Subdomain sub) {
        Clock now = clock.of(sub);
        now.step = Math.min(COURANT / fastest.value(), end - now.time);
        View q = sub.view(tracer);
        View next = sub.view(stage);
        View u = sub.view(alongX);
        View v = sub.view(alongY);
        Cells.forEach(
                sub.box(),
                (x, y, z) -> next.setDouble(x, y, z, q.getDouble(x, y, z) + now.step * inflow(q, u, v, x, y)));
    }

    private void correct(Subdomain sub) {
        Clock now = clock.of(sub);
        View q = sub.view(tracer);
        View predicted = sub.view(stage);
        View u = sub.view(alongX);
        View v = sub.view(alongY);
        Cells.forEach(
                sub.box(),
                (x, y, z) -> q.setDouble(
                        x,
                        y,
                        z,
                        (q.getDouble(x, y, z) + predicted.getDouble(x, y, z) + now.step * inflow(predicted, u, v, x, y))
                                / 2));
        now.time = now.step < end - now.time ? now.time + now.step : end;
    }

    private static double inflow(View q, View u, View v, int x, int y) {
        double here = q.getDouble(x, y, 0);
        return flux(u.getDouble(x, y, 0), q.getDouble(x - 1, y, 0), here)
                - flux(u.getDouble(x + 1, y, 0), here, q.getDouble(x + 1, y, 0))
                + flux(v.getDouble(x, y, 0), q.getDouble(x, y - 1, 0), here)
                - flux(v.getDouble(x, y + 1, 0), here, q.getDouble(x, y + 1, 0));
    }

    private static double flux(double velocity, double below, double above) {
        return velocity * (velocity > 0 ? below : above);
    }

    /** Winds a stripe up in four vortices and unwinds it, and saves the tracer if a file is named. */
    public static void main(String[] arguments) {
        try (Domain domain =
                Domain.of(Grid.of(128, 128).periodic()).only(DeviceKind.CPU).open()) {
            Advection advection = new Advection(
                    domain,
                    (x, y, time) -> 0.1 * y
                            + Math.cos(Math.PI * time) * Math.sin(2 * Math.PI * x) * Math.sin(2 * Math.PI * y) / 4,
                    (x, _) -> Math.abs(x - 0.5) < 0.2 ? 1 : 0);
            long steps = advection.advanceTo(1);
            if (arguments.length > 0) {
                domain.save(advection.tracer(), Path.of(arguments[0]));
            }
            if (domain.rank() == 0) {
                System.out.println("Reached time 1 in " + steps + " steps.");
            }
        }
    }
}
