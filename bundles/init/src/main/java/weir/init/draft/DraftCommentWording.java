package weir.init.draft;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import weir.init.guess.ReadableNumberRounding;

/** Figures and remarks as a draft writes them. */
public final class DraftCommentWording {
    private static final int LINE_LENGTH = 116;

    private DraftCommentWording() {}

    static String duration(long length, boolean inTicks) {
        if (inTicks) {
            return Long.toString(length);
        }
        List<Map.Entry<Long, String>> units = List.of(
                Map.entry(ReadableNumberRounding.DAY, "day"),
                Map.entry(ReadableNumberRounding.HOUR, "hour"),
                Map.entry(ReadableNumberRounding.MINUTE, "minute"),
                Map.entry(ReadableNumberRounding.SECOND, "second"));
        return units.stream()
                .filter(unit -> length % unit.getKey() == 0)
                .findFirst()
                .map(unit -> length / unit.getKey() + " " + unit.getValue() + (length == unit.getKey() ? "" : "s"))
                .orElse(length + " ms");
    }

    public static String count(long count, String thing) {
        return String.format(Locale.ROOT, "%,d %s%s", count, thing, count == 1 ? "" : "s");
    }

    static String share(double share) {
        return number(Math.floor(share * 1000) / 10) + "%";
    }

    static String number(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** Lines that start with a mark. A user's text cannot end one early. */
    static String comment(String mark, String text) {
        var lines = new StringBuilder();
        var line = new StringBuilder(mark);
        for (String word : text.split("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", -1)) {
            if (line.length() + word.length() > LINE_LENGTH && line.length() > mark.length()) {
                lines.append(line).append('\n');
                line.setLength(mark.length());
            }
            line.append(' ').append(word);
        }
        return lines.append(line).append('\n').toString();
    }
}
