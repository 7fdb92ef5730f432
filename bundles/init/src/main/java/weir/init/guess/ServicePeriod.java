package weir.init.guess;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.init.sample.SampleColumn;

/**
 * A device's time under one parent.
 *
 * @param row one of its rows in that time
 * @param since null for no bound, as is until
 */
public record ServicePeriod(
        int device, int row, @Nullable Long since, @Nullable Long until) {
    /** A device counts as there from the start if it begins within this share of the sample's time. */
    private static final double EDGE = 0.1;

    private static final int FEWEST_NEWCOMERS = 3;
    private static final int FEWEST_DEPARTURES = 20;

    /** Unless most devices come and go, or dozens leave one by one, one that falls silent has an outage, and is not retired. */
    static boolean comeAndGo(RowsByDevice tracks) {
        long late = tracks.each().stream()
                .filter(track -> beginsLate(tracks, track))
                .count();
        long[] ends = tracks.each().stream()
                .mapToLong(tracks::last)
                .filter(last -> (double) (tracks.last() - last) > edge(tracks))
                .toArray();
        boolean worksInShifts = late >= Math.max(FEWEST_NEWCOMERS, tracks.size() / 10)
                || LongStream.of(ends).distinct().count() >= FEWEST_DEPARTURES;
        return worksInShifts && (late + ends.length) * 2 > tracks.size();
    }

    static List<ServicePeriod> of(RowsByDevice tracks, List<SampleColumn> above, boolean retires) {

        var all = new ArrayList<ServicePeriod>();

        for (int device = 0; device < tracks.size(); device++) {
            int[] track = tracks.each().get(device);
            int from = track[0];
            Long since = (retires ? tracks.first(track) > tracks.first() : beginsLate(tracks, track))
                    ? tracks.first(track)
                    : null;
            for (int row : track) {
                int earlier = from;
                if (tracks.time(row) > tracks.time(from)
                        && above.stream().anyMatch(level -> level.id(row) != level.id(earlier))) {
                    all.add(new ServicePeriod(device, from, since, tracks.time(row)));
                    from = row;
                    since = tracks.time(row);
                }
            }
            all.add(new ServicePeriod(
                    device,
                    from,
                    since,
                    retires && tracks.last(track) < tracks.last() ? tracks.last(track) + 1 : null));
        }
        return all;
    }

    private static boolean beginsLate(RowsByDevice tracks, int[] track) {
        return (double) (tracks.first(track) - tracks.first()) > edge(tracks);
    }

    private static double edge(RowsByDevice tracks) {
        return EDGE * (double) (tracks.last() - tracks.first());
    }
}
