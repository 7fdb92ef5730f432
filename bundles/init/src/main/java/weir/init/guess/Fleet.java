package weir.init.guess;

import java.util.ArrayList;
import java.util.Comparator;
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
    /** More repeats than this show that the key does not tell the devices apart. */
    private static final double MOST_REPEATS = 0.05;

    /** @param tables the user's smaller files, one of which may be the roster */
    private static Fleet of(Sample sample, Attribute time, List<Sample> tables) {
        DeviceKey key = DeviceKey.of(sample, time);
        Tracks tracks = key.tracks();
        GivenRoster given = GivenRoster.among(tables, key).orElse(null);
        Levels levels = given != null
                ? Levels.ofTable(given.table(), given.keys())
                : key.columns().size() == 1 ? Levels.ofStream(sample, key) : new Levels(List.of(), null);
        boolean comeAndGo = sample.isWhole() && Service.comeAndGo(tracks);
        Counter counter = Counter.of(sample, time, tracks).orElse(null);
        var taken = new ArrayList<>(key.columns());
        taken.addAll(sample.attributes().stream()
                .filter(column ->
                        time.declared().from().containsAll(column.declared().from()))
                .toList());
        taken.addAll(sample.attributes().stream()
                .filter(column ->
                        levels.above().stream().anyMatch(level -> level.name().equalsIgnoreCase(column.name())))
                .toList());
        Optional.ofNullable(counter).map(Counter::column).ifPresent(taken::add);
        Cadence cadence = Cadence.of(tracks).orElse(null);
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

    /** The samples that have a time, largest first, but for those that serve a larger one as its roster. */
    public static List<Fleet> among(List<Sample> samples) {
        var left = new ArrayList<>(samples.stream()
                .sorted(Comparator.comparingInt(sample -> -sample.size()))
                .toList());
        var fleets = new ArrayList<Fleet>();
        for (Sample sample : List.copyOf(left)) {
            if (fleets.stream().noneMatch(fleet -> fleet.uses(sample))
                    && sample.time().isPresent()) {
                left.remove(sample);
                fleets.add(of(sample, sample.time().orElseThrow(), left));
            }
        }
        return fleets;
    }

    public boolean uses(Sample file) {
        return sample.equals(file) || (given != null && given.table().equals(file));
    }

    /** The columns of the hierarchy, from the top down. */
    public List<Attribute> hierarchy() {
        return Stream.concat(levels.above().stream(), key.columns().stream()).toList();
    }

    /** The cadence, if it is what vouches. Numbers prove more. */
    public Optional<Cadence> timer() {
        return Optional.ofNullable(cadence)
                .filter(found ->
                        counter == null && found.isTruthful() && !isBlurred() && (found.isShared() || given == null));
    }

    /** Whether several devices may hide behind one key, so that one's rows would cover for another's. */
    public boolean isBlurred() {
        return key.tracks().repeats() > MOST_REPEATS;
    }

    public boolean hasEvidence() {
        return counter != null || timer().isPresent();
    }

    public boolean countsTicks() {
        return time.type() == Type.BIGINT;
    }
}
