package weir.functions.text;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.support.regex.RegexMatcher;

/** The functions that go through the matches of a constant regular expression, from a position on. */
public enum RegexSearchFunctions {
    REGEXP_COUNT("How often a regular expression matches."),
    REGEXP_INSTR("Where the first or the nth match of a regular expression starts, or 0."),
    REGEXP_SUBSTR("The first or the nth match of a regular expression.");

    private final String help;

    RegexSearchFunctions(String help) {
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        var definitions = new ArrayList<StockScalarFunction>();
        for (RegexSearchFunctions function : values()) {
            Type result = function == REGEXP_SUBSTR ? STRING : BIGINT;
            var signatures = new ArrayList<>(
                    List.of(Signature.of(result, STRING, STRING), Signature.of(result, STRING, STRING, BIGINT)));
            if (function != REGEXP_COUNT) {
                signatures.add(Signature.of(result, STRING, STRING, BIGINT, BIGINT));
            }
            definitions.add(StockScalarFunction.of(
                            function.name().toLowerCase(Locale.ROOT),
                            function.help,
                            List.copyOf(signatures),
                            function::compile)
                    .objecting(RegexFunctions::objectionToPattern));
        }
        return definitions;
    }

    private Evaluator compile(FunctionCallSite site) {
        RegexMatcher matcher = RegexFunctions.matcher(site.text(1), "");
        return site.byRow((row, results) -> {
            long start = row.has(2) ? row.getLong(2) : 1;
            long wanted = this == REGEXP_COUNT ? Long.MAX_VALUE : row.has(3) ? row.getLong(3) : 1;
            if (start < 1 || wanted < 1) {
                throw row.failure("positions and matches count from 1");
            }
            String text = row.getString(0);
            int skipped = TextSearchAndSliceFunctions.slice(text, 0, start - 1).length();
            long found = 0;
            matcher.reset(text.substring(skipped));
            while (found < wanted && matcher.find()) {
                found++;
            }
            switch (this) {
                case REGEXP_COUNT -> results.addLong(found);
                case REGEXP_INSTR ->
                    results.addLong(found < wanted ? 0 : text.codePointCount(0, skipped + matcher.start()) + 1L);
                case REGEXP_SUBSTR -> results.addString(found < wanted ? null : matcher.group(0));
            }
        });
    }
}
