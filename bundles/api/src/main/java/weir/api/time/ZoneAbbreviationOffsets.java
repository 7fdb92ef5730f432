package weir.api.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;

/** The offsets that names such as CET stand for. The JDK takes such a name for some region, whose offset follows the season. */
public final class ZoneAbbreviationOffsets {
    /** What to tell of a time whose zone is refused. */
    public static final String CURE =
            "names a zone with no one offset; set time_zone to a zone that uses that name, or write offsets";

    private static final Pattern WORD = Pattern.compile("(?<![A-Za-z/_])[A-Za-z]{3,5}(?![A-Za-z/_]|[-+]\\d)");
    private static final Map<String, List<ZoneOffset>> OFFSETS = offsets("""
            -11:00 SST
            -10:00 HST
            -09:00 AKST HDT
            -08:00 AKDT PST
            -07:00 MST PDT
            -06:00 CST MDT
            -05:00 EST CDT CST COT PET
            -04:00 EDT AST CDT CLT VET BOT AMT
            -03:30 NST
            -03:00 ADT ART BRT CLST UYT
            -02:30 NDT
            -02:00 BRST
            +00:00 UTC GMT WET
            +01:00 CET MET MEZ WEST WAT BST IST
            +02:00 CEST MEST MESZ EET CAT SAST IST
            +03:00 EEST EAT MSK TRT IDT AST
            +03:30 IRST
            +04:00 AMT
            +05:00 PKT
            +05:30 IST
            +05:45 NPT
            +06:00 BST
            +07:00 ICT WIB
            +08:00 AWST HKT SGT MYT PHT WITA CST SST
            +09:00 JST KST WIT
            +09:30 ACST
            +10:00 AEST
            +10:30 ACDT
            +11:00 AEDT
            +12:00 NZST
            +13:00 NZDT""");

    private ZoneAbbreviationOffsets() {}

    /** Whether a word is an abbreviation with one meaning or several. */
    public static boolean isAbbreviation(String word) {
        return OFFSETS.containsKey(word.toUpperCase(Locale.ROOT));
    }

    /** Empty if it is unknown, or has several meanings and the script's zone does not use it in that year. */
    public static Optional<ZoneOffset> offsetOf(String abbreviation, int year, ZoneId zone) {
        String name = abbreviation.toUpperCase(Locale.ROOT);
        List<ZoneOffset> meanings = OFFSETS.getOrDefault(name, List.of());
        if (meanings.size() < 2) {
            return meanings.stream().findFirst();
        }
        TimeZone own = TimeZone.getTimeZone(zone);
        if (!name.equals(own.getDisplayName(false, TimeZone.SHORT, Locale.US))
                && !name.equals(own.getDisplayName(true, TimeZone.SHORT, Locale.US))) {
            return Optional.empty();
        }
        List<ZoneOffset> used = meanings.stream()
                .filter(List.of(offsetIn(year, 1, zone.getRules()), offsetIn(year, 7, zone.getRules()))::contains)
                .toList();
        return used.size() == 1 ? Optional.of(used.get(0)) : Optional.empty();
    }

    /** A text in which a pattern's {@code z} can read every abbreviation. {@link #zoneOf} then wants the text as it was. */
    public static String readable(String text) {
        return WORD.matcher(text).replaceAll(word -> isAbbreviation(word.group()) ? "UTC" : word.group());
    }

    /**
     * The zone of a time that a pattern has read: the offset or the region that it states, or else the script's.
     *
     * @param named whether the pattern has a {@code z}
     * @return empty if its abbreviation is refused
     */
    public static Optional<ZoneId> zoneOf(String text, TemporalAccessor fields, boolean named, int year, ZoneId zone) {
        ZoneId offset = fields.query(TemporalQueries.offset());
        ZoneId region = fields.query(TemporalQueries.zoneId());
        if (offset != null || region == null || !named) {
            return Optional.of(offset != null ? offset : region != null ? region : zone);
        }
        for (var words = WORD.matcher(text); words.find(); ) {
            if (isAbbreviation(words.group())) {
                return offsetOf(words.group(), year, zone).map(ZoneId.class::cast);
            }
        }
        String written = text.toLowerCase(Locale.ROOT);
        ZoneRules rules = region.getRules();
        if (rules.isFixedOffset() || written.contains(region.getId().toLowerCase(Locale.ROOT))) {
            return Optional.of(region);
        }
        // A long name, such as Central European Summer Time.
        List<ZoneOffset> seasons = List.of(offsetIn(year, 1, rules), offsetIn(year, 7, rules)).stream()
                .sorted((one, other) -> one.getTotalSeconds() - other.getTotalSeconds())
                .toList();
        return written.contains(" standard time")
                ? Optional.of(seasons.get(0))
                : written.contains(" summer time") || written.contains(" daylight time")
                        ? Optional.<ZoneId>of(seasons.get(1)).filter(summer -> !summer.equals(seasons.get(0)))
                        : written.contains(" time") ? Optional.of(region) : Optional.empty();
    }

    private static ZoneOffset offsetIn(int year, int month, ZoneRules rules) {
        Instant middle = LocalDateTime.of(year, month, 15, 0, 0).toInstant(ZoneOffset.UTC);
        return rules.getOffset(middle);
    }

    private static Map<String, List<ZoneOffset>> offsets(String table) {
        var offsets = new HashMap<String, List<ZoneOffset>>();
        table.lines().map(line -> List.of(line.split(" "))).forEach(words -> {
            for (String name : words.subList(1, words.size())) {
                offsets.computeIfAbsent(name, first -> new ArrayList<>()).add(ZoneOffset.of(words.get(0)));
            }
        });
        return offsets;
    }
}
