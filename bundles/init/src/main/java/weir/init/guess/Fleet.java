package weir.init.guess;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.init.sample.Attribute;
import weir.init.sample.Sample;

/**
 * All that was guessed of one stream.
 *
 * @param given null if the roster must be drawn from the rows
 * @param services those of a drawn roster
 * @param comeAndGo whether most devices are there for only a part of the time
 */
public record Fleet(
        Sample sample,
        Attribute time,
        DeviceKey key,
        Levels levels,
        @Nullable GivenRoster given,
        List<Service> services,
        boolean comeAndGo,
        @Nullable Cadence cadence,
        @Nullable Counter counter,
        List<Measure> measures) {
    /** @param tables the user's other files, one of which may be the roster */
    public static Fleet of(Sample sample, Attribute time, List<Sample> tables) {
        DeviceKey key = DeviceKey.of(sample, time);
        Tracks tracks = key.tracks();
        GivenRoster given = GivenRoster.among(tables, key).orElse(null);
        Levels levels = given != null
                ? Levels.ofTable(given.table(), given.key())
                : key.columns().size() == 1 ? Levels.ofStream(sample, key) : new Levels(List.of(), null);
        boolean comeAndGo = sample.isWhole() && Service.comeAndGo(tracks);
        Counter counter = Counter.of(sample, time, tracks).orElse(null);
        var taken = new ArrayList<>(key.columns());
        taken.add(time);
        taken.addAll(sample.attributes().stream()
                .filter(column ->
                        levels.above().stream().anyMatch(level -> level.name().equalsIgnoreCase(column.name())))
                .toList());
        Optional.ofNullable(counter).map(Counter::column).ifPresent(taken::add);
        Cadence cadence = Cadence.of(tracks)
                .filter(found ->
                        found.isShared() || (given == null && !key.columns().isEmpty()))
                .orElse(null);
        return new Fleet(
                sample,
                time,
                key,
                levels,
                given,
                given != null || key.columns().isEmpty() ? List.of() : Service.of(tracks, levels.above(), comeAndGo),
                comeAndGo,
                cadence,
                counter,
                Measure.of(sample, taken, tracks));
    }

    /** The columns of the hierarchy, from the top down. */
    public List<Attribute> hierarchy() {
        return Stream.concat(levels.above().stream(), key.columns().stream()).toList();
    }

    /** The cadence, if it is what vouches. Numbers prove more. */
    public Optional<Cadence> timer() {
        return Optional.ofNullable(cadence).filter(found -> counter == null && found.isTruthful());
    }

    public boolean hasEvidence() {
        return counter != null || timer().isPresent();
    }

    public boolean countsTicks() {
        return time.type() == Type.BIGINT;
    }
}
