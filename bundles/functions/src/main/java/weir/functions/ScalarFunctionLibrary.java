package weir.functions;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.number.AngleFunctions;
import weir.functions.number.IntegerDivisionAndBitFunctions;
import weir.functions.number.MathFunctions;
import weir.functions.number.RoundingFunctions;
import weir.functions.number.WidthBucketFunction;
import weir.functions.operator.ArithmeticOperators;
import weir.functions.operator.BooleanOperators;
import weir.functions.operator.CastFunction;
import weir.functions.operator.ComparisonOperators;
import weir.functions.operator.ConditionalFunctions;
import weir.functions.operator.InOperator;
import weir.functions.operator.NullCountFunctions;
import weir.functions.operator.SingleValueFunction;
import weir.functions.text.CharacterFunctions;
import weir.functions.text.ConcatFunctions;
import weir.functions.text.DigestFunctions;
import weir.functions.text.FormatFunction;
import weir.functions.text.LikeMatcher;
import weir.functions.text.RegexFunctions;
import weir.functions.text.RegexSearchFunctions;
import weir.functions.text.SimilarToFunction;
import weir.functions.text.TextEncodingFunctions;
import weir.functions.text.TextLengtheningFunctions;
import weir.functions.text.TextSearchAndSliceFunctions;
import weir.functions.time.MakeTimestampFunctions;
import weir.functions.time.TimeFunctions;
import weir.functions.time.TimeParseAndFormatFunctions;

/** The stock operators and scalar functions. */
@Component(service = Library.class)
public final class ScalarFunctionLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        var byName = new LinkedHashMap<String, Plugin>();
        Stream.of(
                        ArithmeticOperators.definitions(),
                        ComparisonOperators.definitions(),
                        BooleanOperators.definitions(),
                        ConditionalFunctions.definitions(),
                        List.of(InOperator.definition()),
                        CastFunction.definitions(),
                        NullCountFunctions.definitions(),
                        MathFunctions.definitions(),
                        AngleFunctions.definitions(),
                        RoundingFunctions.definitions(),
                        IntegerDivisionAndBitFunctions.definitions(),
                        List.of(WidthBucketFunction.definition(), SingleValueFunction.definition()),
                        LikeMatcher.definitions(),
                        TextSearchAndSliceFunctions.definitions(),
                        CharacterFunctions.definitions(),
                        DigestFunctions.definitions(),
                        RegexFunctions.definitions(),
                        RegexSearchFunctions.definitions(),
                        TextEncodingFunctions.definitions(),
                        List.of(SimilarToFunction.definition(), FormatFunction.definition()),
                        TextLengtheningFunctions.definitions(),
                        List.of(ConcatFunctions.values()),
                        TimeParseAndFormatFunctions.definitions(),
                        MakeTimestampFunctions.definitions(),
                        TimeFunctions.definitions())
                .<Plugin>flatMap(List::stream)
                .forEach(function -> byName.put(function.describe().name(), function));
        for (DeferredFunction function : DeferredFunction.all()) {
            String name = function.describe().name();
            byName.put(
                    name,
                    byName.get(name) instanceof StockScalarFunction first
                            ? first.orWhereAny(DeferredFunction::isFor, function)
                            : function);
        }
        return List.copyOf(byName.values());
    }
}
