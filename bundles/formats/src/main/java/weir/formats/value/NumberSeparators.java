package weir.formats.value;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.formats.ambiguity.NumberOrDateConvention;

/**
 * What the options say of the marks in numbers.
 *
 * @param decimal null if it is to be found
 * @param thousands the only mark that groups digits, or none if it is empty; null allows any
 */
record NumberSeparators(
        @Nullable NumberOrDateConvention decimal, @Nullable String thousands) {
    /** For the numbers within a nested value, also those in strings. */
    static final NumberSeparators OF_JSON = new NumberSeparators(NumberOrDateConvention.DECIMAL_POINT, "");

    static NumberSeparators of(Options options) {
        String thousands =
                options.has(SourceValueNotations.THOUSANDS) ? options.text(SourceValueNotations.THOUSANDS) : null;
        if (thousands != null && !List.of(",", ".", " ", "'", "").contains(thousands)) {
            throw options.wrong(
                    SourceValueNotations.THOUSANDS, "a comma, a point, a space, an apostrophe, or '' for none");
        }
        if (!options.has(SourceValueNotations.DECIMAL)) {
            NumberOrDateConvention implied = ",".equals(thousands)
                    ? NumberOrDateConvention.DECIMAL_POINT
                    : ".".equals(thousands) ? NumberOrDateConvention.DECIMAL_COMMA : null;
            return new NumberSeparators(implied, thousands);
        }
        String decimal = options.text(SourceValueNotations.DECIMAL);
        if (decimal.equals(thousands)) {
            throw options.wrong(SourceValueNotations.THOUSANDS, "another mark than decimal");
        }
        return switch (decimal) {
            case "." -> new NumberSeparators(NumberOrDateConvention.DECIMAL_POINT, thousands);
            case "," -> new NumberSeparators(NumberOrDateConvention.DECIMAL_COMMA, thousands);
            default -> throw options.wrong(SourceValueNotations.DECIMAL, "'.' or ','");
        };
    }

    boolean allowsGrouping(char mark) {
        return thousands == null || mark == NumberTextParser.NO_MARK || thousands.indexOf(mark) >= 0;
    }
}
