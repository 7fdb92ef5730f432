package weir.benchmark.nexmark;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The queries, each in CQL and, where that differs, in Flink's SQL. An id breaks every tie, so that both engines must give the same rows. */
enum NexmarkQuery {
    Q0("pass through", "SELECT auction, bidder, price, ts, extra FROM bids"),
    Q1("currency conversion", "SELECT auction, bidder, price * 0.908 AS euros, ts, extra FROM bids"),
    Q2("selection", "SELECT auction, price FROM bids WHERE auction % 123 = 0"),
    Q3("local items", """
            SELECT p.name, p.city, p.region, a.id FROM auctions AS a JOIN people AS p ON p.id = a.seller
            WHERE a.category = 10 AND p.region IN ('CA', 'ID', 'OR')"""),
    Q4("mean price by category", """
            SELECT category, AVG(CAST(top AS DOUBLE)) AS mean FROM (SELECT a.category, MAX(b.price) AS top FROM <valid bids> GROUP BY a.id, a.category) AS closing
            GROUP BY category EMIT CHANGES"""),
    Q5("hot items", """
            SELECT window_end, auction, COUNT(*) AS n FROM bids [RANGE 10 SECONDS SLIDE 2 SECONDS] GROUP BY auction ORDER BY n DESC, auction LIMIT 1""", """
            SELECT window_end, auction, n FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY n DESC, auction) AS place FROM (
                SELECT window_start, window_end, auction, COUNT(*) AS n FROM TABLE(HOP(TABLE bids, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
                GROUP BY window_start, window_end, auction))
            WHERE place = 1"""),
    Q6("mean price by seller", """
            SELECT seller, AVG(CAST(top AS DOUBLE)) AS mean FROM (
              SELECT seller, top, ROW_NUMBER() OVER (PARTITION BY seller ORDER BY id DESC) AS place
              FROM (SELECT a.id, a.seller, MAX(b.price) AS top FROM <valid bids> GROUP BY a.id, a.seller) AS closing) AS latest
            WHERE place <= 10 GROUP BY seller EMIT CHANGES"""),
    Q7(
            "highest bid",
            "SELECT auction, bidder, price, extra FROM bids [TUMBLE 10 SECONDS] ORDER BY price DESC, id LIMIT 1",
            """
            SELECT auction, bidder, price, extra FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price DESC, id) AS place FROM <tumbling bids>)
            WHERE place = 1"""),
    Q8("new sellers", """
            SELECT p.id, p.name, p.window_start FROM people [TUMBLE 10 SECONDS] AS p
            JOIN (SELECT DISTINCT seller FROM auctions [TUMBLE 10 SECONDS]) AS a ON a.seller = p.id""", """
            SELECT p.id, p.name, p.window_start FROM (SELECT * FROM <tumbling people>) AS p
            JOIN (SELECT seller, window_start, window_end FROM <tumbling auctions> GROUP BY seller, window_start, window_end) AS a
            ON a.seller = p.id AND a.window_start = p.window_start AND a.window_end = p.window_end"""),
    Q9("winning bids", """
            SELECT id, item, seller, category, opening, expires, bidder, price, extra FROM (
              SELECT a.id, a.item, a.seller, a.category, a.opening, a.expires, b.bidder, b.price, b.extra,
                ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.id) AS place FROM <valid bids>) AS ranked
            WHERE place = 1 EMIT CHANGES"""),
    Q10("log to files", """
            SELECT auction, bidder, price, ts, extra, DATE_FORMAT(ts, 'yyyy-MM-dd') AS dated, DATE_FORMAT(ts, 'HH-mm') AS timed FROM bids"""),
    Q11("sessions", """
            SELECT bidder, COUNT(*) AS n, window_start, window_end FROM bids [PARTITION BY bidder SESSION 10 SECONDS] GROUP BY bidder""", """
            SELECT bidder, COUNT(*) AS n, window_start, window_end FROM TABLE(SESSION(TABLE bids PARTITION BY bidder, DESCRIPTOR(ts), INTERVAL '10' SECOND))
            GROUP BY bidder, window_start, window_end"""),
    Q12(
            "windows by arrival",
            "SELECT bidder, COUNT(*) AS n, window_start FROM bids [TUMBLE 10 SECONDS] GROUP BY bidder",
            """
            SELECT bidder, COUNT(*) AS n, window_start FROM TABLE(TUMBLE(TABLE bids, DESCRIPTOR(arrival), INTERVAL '10' SECOND))
            GROUP BY bidder, window_start, window_end"""),
    Q13(
            "side input",
            "SELECT b.auction, b.bidder, b.price, b.ts, s.entry FROM bids AS b JOIN side AS s ON s.id = b.auction % 10000",
            "SELECT auction, bidder, price, ts, side_input(auction % 10000) AS entry FROM bids"),
    Q14("calculation", """
            SELECT auction, bidder, price * 0.908 AS euros, ts, extra, CHAR_LENGTH(extra) - CHAR_LENGTH(REPLACE(extra, 'c', '')) AS letters,
              CASE WHEN EXTRACT(HOUR FROM ts) BETWEEN 8 AND 18 THEN 'day' WHEN EXTRACT(HOUR FROM ts) NOT BETWEEN 7 AND 19 THEN 'night' ELSE 'other' END AS daytime
            FROM bids WHERE price * 0.908 > 1000000 AND price * 0.908 < 50000000"""),
    Q15(
            "bidding report",
            "SELECT FLOOR(ts TO DAY) AS dated, <*>, <DISTINCT bidder>, <DISTINCT auction> FROM bids GROUP BY FLOOR(ts TO DAY) EMIT CHANGES"),
    Q16("channel report", """
            SELECT channel, FLOOR(ts TO DAY) AS dated, MAX(DATE_FORMAT(ts, 'HH:mm')) AS latest, <*>, <DISTINCT bidder>, <DISTINCT auction>
            FROM bids GROUP BY channel, FLOOR(ts TO DAY) EMIT CHANGES"""),
    Q17("auction report", """
            SELECT auction, FLOOR(ts TO DAY) AS dated, <*>, MIN(price), MAX(price), AVG(CAST(price AS DOUBLE)), SUM(price)
            FROM bids GROUP BY auction, FLOOR(ts TO DAY) EMIT CHANGES"""),
    Q18(
            "last bid",
            ranked("bidder, auction ORDER BY ts DESC, id DESC", "", "= 1"),
            ranked("bidder, auction ORDER BY ts DESC", "", "= 1")),
    Q19("top ten prices", ranked("auction ORDER BY price DESC, id", ", place", "<= 10")),
    Q20("bids with their auctions", """
            SELECT b.auction, b.bidder, b.price, b.channel, b.url, b.extra, a.item, a.seller, a.opening, a.expires, a.extra AS more
            FROM bids AS b JOIN auctions AS a ON a.id = b.auction WHERE a.category = 10"""),
    Q21("channel ids", """
            SELECT auction, bidder, price, channel, CASE LOWER(channel) WHEN 'search' THEN '0' WHEN 'mail' THEN '1' WHEN 'app' THEN '2' WHEN 'social' THEN '3'
              ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) END AS channel_id
            FROM bids WHERE LOWER(channel) IN ('search', 'mail', 'app', 'social') OR REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) IS NOT NULL"""),
    Q22(
            "parts of URLs",
            "SELECT auction, bidder, price, channel, SPLIT_PART(url, '/', 4), SPLIT_PART(url, '/', 5), SPLIT_PART(url, '/', 6) FROM bids",
            "SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3), SPLIT_INDEX(url, '/', 4), SPLIT_INDEX(url, '/', 5) FROM bids");

    private static final String CHANGES = " EMIT CHANGES";

    private final String title;
    private final String cql;
    private final String flink;

    NexmarkQuery(String title, String both) {
        this(title, both, both);
    }

    NexmarkQuery(String title, String cql, String flink) {
        this.title = title;
        this.cql = spelledOut(cql);
        this.flink = spelledOut(flink).replace(CHANGES, "");
    }

    private static String ranked(String partition, String more, String kept) {
        return "SELECT auction, bidder, price, channel, url, extra%s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s) AS place FROM bids) AS ranked WHERE place %s"
                        .formatted(more, partition, kept)
                + CHANGES;
    }

    /** The last stands for a count, of all bids and of those in each of three ranges of price. */
    private static String spelledOut(String text) {
        return text.replace(
                        "<valid bids>",
                        "auctions AS a JOIN bids AS b ON b.auction = a.id AND b.ts BETWEEN a.ts AND a.expires")
                .replaceAll("<tumbling (\\w+)>", "TABLE(TUMBLE(TABLE $1, DESCRIPTOR(ts), INTERVAL '10' SECOND))")
                .replaceAll(
                        "<(\\*|DISTINCT \\w+)>",
                        "COUNT($1), COUNT($1) FILTER (WHERE price < 10000), COUNT($1) FILTER (WHERE price >= 10000 AND price < 1000000), COUNT($1) FILTER (WHERE price >= 1000000)");
    }

    String title() {
        return name().toLowerCase(Locale.ROOT) + ", " + title;
    }

    String cql() {
        return cql;
    }

    String flink() {
        return flink;
    }

    boolean updates() {
        return cql.endsWith(CHANGES);
    }

    boolean writesFiles() {
        return this == Q10;
    }

    /** Its windows go by the wall clock, so its rows differ from run to run. */
    boolean goesByArrival() {
        return this == Q12;
    }

    List<AuctionStream> streams() {
        return Stream.of(AuctionStream.values())
                .filter(stream -> cql.contains(" " + stream.title()))
                .toList();
    }
}
