package weir.engine.runtime.intake.batch;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.engine.Job;
import weir.api.io.Records;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * Rows that a live stream has taken in, and has given to no query.
 *
 * @param examples the texts of some of them
 */
public record UndeliveredInputRows(long count, List<String> examples) {
    public static final UndeliveredInputRows NONE = new UndeliveredInputRows(0, List.of());
    private static final int MOST_EXAMPLES = 100;

    public static UndeliveredInputRows of(long count, Stream<String> texts) {
        return new UndeliveredInputRows(count, texts.limit(MOST_EXAMPLES).toList());
    }

    public static UndeliveredInputRows of(Collection<Records> all) {
        return of(
                all.stream().mapToLong(Records::size).sum(),
                all.stream()
                        .flatMap(records -> IntStream.range(0, records.size()).mapToObj(records::raw)));
    }

    public UndeliveredInputRows plus(UndeliveredInputRows other) {
        return of(count + other.count, Stream.concat(examples.stream(), other.examples.stream()));
    }

    /**
     * What they add to a stream's counts when they are given up.
     *
     * @param unrecorded how many of them have not been counted as read
     */
    public Job.Intake discarded(String stream, String why, long unrecorded) {
        List<Loss> losses = (examples.isEmpty() ? Stream.of("") : examples.stream())
                .limit(count)
                .map(raw -> new Loss(
                        Loss.Reason.DISCARDED,
                        0,
                        why,
                        raw,
                        EventTime.BEGINNING,
                        EventTime.BEGINNING,
                        new Span(EventTime.BEGINNING, EventTime.END),
                        false,
                        Map.of()))
                .toList();
        List<Job.Tally> tally = count == 0 ? List.of() : List.of(new Job.Tally(count, losses.get(0)));
        return new Job.Intake(stream, true, "", unrecorded, OptionalDouble.empty(), tally, losses);
    }

    public void write(StateWriter out) {
        out.writeLong(count);
        out.writeList(examples, out::writeString);
    }

    public static UndeliveredInputRows read(StateReader in) {
        return new UndeliveredInputRows(in.readLong(), in.readList(in::readString));
    }
}
