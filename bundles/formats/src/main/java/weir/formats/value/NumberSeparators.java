package weir.formats.value;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.formats.ambiguity.WritingConvention;

/**
 * What the options say of the marks in numbers.
 *
 * @param decimal null if it is to be found
 * @param thousands the only mark that groups digits, or none if it is empty; null allows any
 */
record NumberSeparators(
        @Nullable WritingConvention decimal, @Nullable String thousands) {
    static NumberSeparators of(Options options) {
        String thousands = options.has(SourceNotations.THOUSANDS) ? options.text(SourceNotations.THOUSANDS) : null;
        if (thousands != null && !List.of(",", ".", " ", "'", "").contains(thousands)) {
            throw options.wrong(SourceNotations.THOUSANDS, "a comma, a point, a space, an apostrophe, or '' for none");
        }
        if (!options.has(SourceNotations.DECIMAL)) {
            WritingConvention implied = ",".equals(thousands)
                    ? WritingConvention.DECIMAL_POINT
                    : ".".equals(thousands) ? WritingConvention.DECIMAL_COMMA : null;
            return new NumberSeparators(implied, thousands);
        }
        String decimal = options.text(SourceNotations.DECIMAL);
        if (decimal.equals(thousands)) {
            throw options.wrong(SourceNotations.THOUSANDS, "another mark than decimal");
        }
        return switch (decimal) {
            case "." -> new NumberSeparators(WritingConvention.DECIMAL_POINT, thousands);
            case "," -> new NumberSeparators(WritingConvention.DECIMAL_COMMA, thousands);
            default -> throw options.wrong(SourceNotations.DECIMAL, "'.' or ','");
        };
    }

    boolean allowsGrouping(char mark) {
        return thousands == null || mark == NumberTextParser.NO_MARK || thousands.indexOf(mark) >= 0;
    }
}
