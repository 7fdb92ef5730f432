package weir.formats.value;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.formats.doubt.Convention;

/**
 * What the options say of the marks in numbers.
 *
 * @param decimal null if it is to be found
 * @param thousands the only mark that groups digits, or none if it is empty; null allows any
 */
record NumberMarks(@Nullable Convention decimal, @Nullable String thousands) {
    static NumberMarks of(Options options) {
        String thousands = options.has(Notations.THOUSANDS) ? options.text(Notations.THOUSANDS) : null;
        if (thousands != null && !List.of(",", ".", " ", "'", "").contains(thousands)) {
            throw options.wrong(Notations.THOUSANDS, "a comma, a point, a space, an apostrophe, or '' for none");
        }
        if (!options.has(Notations.DECIMAL)) {
            Convention implied = ",".equals(thousands)
                    ? Convention.DECIMAL_POINT
                    : ".".equals(thousands) ? Convention.DECIMAL_COMMA : null;
            return new NumberMarks(implied, thousands);
        }
        String decimal = options.text(Notations.DECIMAL);
        if (decimal.equals(thousands)) {
            throw options.wrong(Notations.THOUSANDS, "another mark than decimal");
        }
        return switch (decimal) {
            case "." -> new NumberMarks(Convention.DECIMAL_POINT, thousands);
            case "," -> new NumberMarks(Convention.DECIMAL_COMMA, thousands);
            default -> throw options.wrong(Notations.DECIMAL, "'.' or ','");
        };
    }

    boolean allowsGrouping(char mark) {
        return thousands == null || mark == Numeral.NO_MARK || thousands.indexOf(mark) >= 0;
    }
}
