package weir.benchmark.nexmark;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/**
 * Generated events, 10,000 to the second: of each 50, one is a person, three are auctions, and the rest are bids. Half of the bids go to
 * one hot auction, and three quarters come from one hot bidder; both change every few hundred milliseconds.
 */
final class GeneratedAuctions {
    static final int EVENTS_PER_SLICE = 4_000;
    static final int SIDE_INPUT_ROWS = 10_000;

    private static final long START = Instant.parse("2026-01-01T08:00:00Z").toEpochMilli();
    private static final int EVENTS_PER_MILLISECOND = 10;
    private static final List<String> REGIONS = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
    private static final List<String> HOT_CHANNELS = List.of("search", "mail", "app", "social");

    /** The events of a span of time, after which no earlier one comes. */
    record Slice(Map<AuctionStream, List<Column>> columns, long end) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<String> words =
            Stream.generate(() -> letters(5)).limit(10_000).toList();
    private final List<String> paddings =
            Stream.generate(() -> letters(random.nextInt(55, 85))).limit(10_000).toList();
    private final List<String> channels =
            IntStream.range(0, 10_000).mapToObj(number -> "channel-" + number).toList();
    private final List<String> urls = IntStream.range(0, 10_000)
            .mapToObj(number -> "https://auctions.example/%s/%s/%s/item?page=1%s"
                    .formatted(letters(4), letters(4), letters(4), number % 10 == 0 ? "" : "&channel_id=" + number))
            .toList();
    private long events;
    private long people;
    private long auctions;

    static List<Slice> slices(int events) {
        return Stream.generate(new GeneratedAuctions()::nextSlice)
                .limit(events / EVENTS_PER_SLICE)
                .toList();
    }

    static String sideInput(long key) {
        return "value-" + key;
    }

    private Slice nextSlice() {
        var rows = new EnumMap<AuctionStream, List<List<Object>>>(AuctionStream.class);
        for (int left = EVENTS_PER_SLICE; left > 0; left--, events++) {
            AuctionStream stream = events % 50 == 0
                    ? AuctionStream.PEOPLE
                    : events % 50 <= 3 ? AuctionStream.AUCTIONS : AuctionStream.BIDS;
            rows.computeIfAbsent(stream, first -> new ArrayList<>()).add(next(stream));
        }
        var columns = new EnumMap<AuctionStream, List<Column>>(AuctionStream.class);
        rows.forEach((stream, own) -> columns.put(
                stream,
                IntStream.range(0, own.get(0).size())
                        .mapToObj(column -> column(
                                stream.schema().types().get(column),
                                own.stream().map(row -> row.get(column)).toList()))
                        .toList()));
        return new Slice(columns, now());
    }

    private static Column column(Type type, List<Object> values) {
        return type == Type.STRING ? StringColumn.plain(values.toArray(String[]::new)) : Column.of(type, values);
    }

    private List<Object> next(AuctionStream stream) {
        int channel = random.nextInt(channels.size());
        return switch (stream) {
            case PEOPLE ->
                List.of(now(), people++, any(words) + " " + any(words), any(words), any(REGIONS), any(paddings));
            case AUCTIONS ->
                List.of(
                        now(),
                        auctions++,
                        any(words),
                        recent(people, 4, 1000),
                        10L + random.nextInt(5),
                        price(),
                        now() + 1 + random.nextInt(334),
                        any(paddings));
            case BIDS ->
                List.of(
                        now(),
                        events,
                        recent(auctions, 2, 100),
                        recent(people, 4, 1000),
                        price(),
                        random.nextBoolean() ? any(HOT_CHANNELS) : channels.get(channel),
                        urls.get(channel),
                        any(paddings));
        };
    }

    private long now() {
        return START + events / EVENTS_PER_MILLISECOND;
    }

    /** One time in so many it is any of the active ids, and else the hot one. */
    private long recent(long count, int oneIn, int active) {
        return random.nextInt(oneIn) > 0
                ? (count - 1) / 100 * 100
                : count - 1 - random.nextLong(Math.min(count, active));
    }

    private long price() {
        return Math.round(100 * Math.pow(10, 6 * random.nextDouble()));
    }

    private String any(List<String> texts) {
        return texts.get(random.nextInt(texts.size()));
    }

    private String letters(int count) {
        return new String(random.ints(count, 'a', 'z' + 1).toArray(), 0, count);
    }
}
