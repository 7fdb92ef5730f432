package weir.benchmark.nexmark;

import java.util.Locale;
import java.util.stream.Stream;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;

/** The streams of an auction site. Each has its event time first. */
enum AuctionStream {
    PEOPLE("ts TIMESTAMP, id BIGINT, name STRING, city STRING, region STRING, extra STRING"),
    AUCTIONS(
            "ts TIMESTAMP, id BIGINT, item STRING, seller BIGINT, category BIGINT, opening BIGINT, expires TIMESTAMP, extra STRING"),
    BIDS(
            "ts TIMESTAMP, id BIGINT, auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, extra STRING");

    private final String columns;

    AuctionStream(String columns) {
        this.columns = columns;
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    String columns() {
        return columns;
    }

    Schema schema() {
        return new Schema(Stream.of(columns.split(", "))
                .map(column -> column.split(" "))
                .map(words -> new Field(words[0], Type.valueOf(words[1])))
                .toList());
    }
}
