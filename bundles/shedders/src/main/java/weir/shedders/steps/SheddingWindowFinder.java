package weir.shedders.steps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.load.Shedder;
import weir.api.load.SheddingDeclarationKind;
import weir.api.operator.Lineage;
import weir.api.plan.Plan;
import weir.api.time.TimeAmount;
import weir.api.window.WindowKind;
import weir.api.window.WindowLookup;

/** Finds the {@link Shedder#WINDOW} for a shedder that was given none. */
final class SheddingWindowFinder {
    private static final Comparator<TimeAmount> BY_LENGTH = Comparator.comparingLong(TimeAmount::length);

    private SheddingWindowFinder() {}

    /** The lengths of the time windows in a plan that have a stream's rows. */
    private static Stream<TimeAmount> lengthsOver(String stream, Plan plan, PlanContext context) {

        var lengths = new ArrayList<TimeAmount>();
        for (Plan step : plan.steps()) {
            Lineage lineage = Lineage.of(step, context);
            WindowCall window = lineage instanceof WindowStep timed && timed.shape() == WindowStep.Shape.TIMED
                    ? timed.window()
                    : lineage instanceof Aggregate aggregate ? aggregate.slicedBy() : null;
            if (window != null
                    && context.findPlugin(WindowKind.class, window.name()).isPresent()) {
                long length = WindowLookup.of(context).lengthOf(window);
                Scan.under(step).stream()
                        .filter(scan -> scan.name().equalsIgnoreCase(stream))
                        .forEach(scan -> lengths.add(new TimeAmount(
                                length, scan.hasLogicalTime() ? TimeAmount.Unit.TICK : TimeAmount.Unit.MILLISECOND)));
            }
        }
        return lengths.stream().filter(length -> length.amount() > 0);
    }

    /** A query's own step that chooses, with that query's window. */
    static Plan fitted(Plan choosing, Plan query, PlanContext context) {
        return lacksWindow(choosing, context)
                ? with(
                        choosing,
                        lengthsOver(SheddingSteps.streamOf(choosing), query, context)
                                .max(BY_LENGTH))
                : choosing;
    }

    /** A finished plan in which the shedders of streams have a window. All queries must agree on it, so one that is in use stays. */
    static Plan fitted(Plan plan, Supplier<List<SheddingDeclarationKind.Peer>> peers, PlanContext context) {
        Predicate<Plan> isShared = step -> step.is(SheddingSteps.CHOOSE) && SheddingSteps.isShared(step);
        if (plan.steps().stream().noneMatch(isShared)) {
            return plan;
        }
        return plan.transform(step -> {
            if (!isShared.test(step) || !lacksWindow(step, context)) {
                return step;
            }
            String stream = SheddingSteps.streamOf(step);
            return with(
                    step,
                    peers.get().stream()
                            .flatMap(peer -> peer.plan().steps().stream())
                            .filter(isShared.and(
                                    other -> SheddingSteps.streamOf(other).equals(stream)))
                            .flatMap(other ->
                                    SheddingSpec.of(other)
                                            .arguments()
                                            .find(Shedder.WINDOW.name(), TimeAmount.class)
                                            .stream())
                            .findFirst()
                            .or(() -> peers.get().stream()
                                    .flatMap(peer -> lengthsOver(stream, peer.plan(), peer.context()))
                                    .max(BY_LENGTH)));
        });
    }

    private static boolean lacksWindow(Plan choosing, PlanContext context) {
        SheddingSpec sheddingSpec = SheddingSpec.of(choosing);
        return !sheddingSpec.arguments().has(Shedder.WINDOW.name())
                && context.findPlugin(Shedder.class, sheddingSpec.shedder())
                        .filter(shedder -> shedder.describe().parameters().contains(Shedder.WINDOW))
                        .isPresent();
    }

    private static Plan with(Plan choosing, Optional<TimeAmount> length) {
        return choosing.withParameters(choosing.parameters()
                .with(
                        "arguments",
                        SheddingSpec.of(choosing).arguments().with(Shedder.WINDOW.name(), length.orElse(null))));
    }
}
