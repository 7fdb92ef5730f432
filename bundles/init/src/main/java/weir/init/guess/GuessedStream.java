package weir.init.guess;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/**
 * All that was guessed of one stream.
 *
 * @param given null if the roster must be drawn from the rows
 * @param services those of a drawn roster
 * @param comeAndGo whether most devices are there for only a part of the time
 */
public record GuessedStream(
        FileSample sample,
        SampleColumn time,
        DeviceKeyGuesser key,
        GuessedHierarchyLevels levels,
        @Nullable UserRosterTable given,
        List<DeviceServicePeriod> services,
        boolean comeAndGo,
        @Nullable GuessedReportingPeriod reportingPeriod,
        @Nullable GuessedSequenceColumn sequenceColumn,
        List<GuessedReadingColumn> measures) {
    /** More repeats than this show that the key does not tell the devices apart. */
    private static final double MOST_REPEATS = 0.05;

    /** @param tables the user's smaller files, one of which may be the roster */
    private static GuessedStream of(FileSample sample, SampleColumn time, List<FileSample> tables) {
        DeviceKeyGuesser key = DeviceKeyGuesser.of(sample, time);
        SampleRowsByDevice rowsByDevice = key.rowsByDevice();
        UserRosterTable given = UserRosterTable.among(tables, key).orElse(null);
        GuessedHierarchyLevels levels = given != null
                ? GuessedHierarchyLevels.ofTable(given.table(), given.keys())
                : key.columns().size() == 1
                        ? GuessedHierarchyLevels.ofStream(sample, key)
                        : new GuessedHierarchyLevels(List.of(), null);
        boolean comeAndGo = sample.isWhole() && DeviceServicePeriod.comeAndGo(rowsByDevice);
        GuessedSequenceColumn sequenceColumn =
                GuessedSequenceColumn.of(sample, time, rowsByDevice).orElse(null);
        var taken = new ArrayList<>(key.columns());
        taken.addAll(sample.sampleColumns().stream()
                .filter(column ->
                        time.declared().from().containsAll(column.declared().from()))
                .toList());
        taken.addAll(sample.sampleColumns().stream()
                .filter(column ->
                        levels.above().stream().anyMatch(level -> level.name().equalsIgnoreCase(column.name())))
                .toList());
        Optional.ofNullable(sequenceColumn).map(GuessedSequenceColumn::column).ifPresent(taken::add);
        GuessedReportingPeriod reportingPeriod =
                GuessedReportingPeriod.of(rowsByDevice).orElse(null);
        return new GuessedStream(
                sample,
                time,
                key,
                levels,
                given,
                given != null || key.columns().isEmpty()
                        ? List.of()
                        : DeviceServicePeriod.of(rowsByDevice, levels.above(), comeAndGo),
                comeAndGo,
                reportingPeriod,
                sequenceColumn,
                GuessedReadingColumn.of(sample, taken, rowsByDevice));
    }

    /** The samples that have a time, largest first, but for those that serve a larger one as its roster. */
    public static List<GuessedStream> among(List<FileSample> samples) {
        var left = new ArrayList<>(samples.stream()
                .sorted(Comparator.comparingInt(sample -> -sample.size()))
                .toList());
        var fleets = new ArrayList<GuessedStream>();
        for (FileSample sample : List.copyOf(left)) {
            if (fleets.stream().noneMatch(fleet -> fleet.uses(sample))
                    && sample.time().isPresent()) {
                left.remove(sample);
                fleets.add(of(sample, sample.time().orElseThrow(), left));
            }
        }
        return fleets;
    }

    public boolean uses(FileSample file) {
        return sample.equals(file) || (given != null && given.table().equals(file));
    }

    /** The columns of the hierarchy, from the top down. */
    public List<SampleColumn> hierarchy() {
        return Stream.concat(levels.above().stream(), key.columns().stream()).toList();
    }

    /** The cadence, if it is what vouches. Numbers prove more. */
    public Optional<GuessedReportingPeriod> timer() {
        return Optional.ofNullable(reportingPeriod)
                .filter(found -> sequenceColumn == null
                        && found.isTruthful()
                        && !isBlurred()
                        && (found.isShared() || given == null));
    }

    /** Whether several devices may hide behind one key, so that one's rows would cover for another's. */
    public boolean isBlurred() {
        return key.rowsByDevice().repeats() > MOST_REPEATS;
    }

    public boolean hasEvidence() {
        return sequenceColumn != null || timer().isPresent();
    }

    public boolean countsTicks() {
        return time.type() == Type.BIGINT;
    }
}
