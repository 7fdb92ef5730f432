package weir.functions;

import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;
import weir.functions.number.Buckets;
import weir.functions.number.Maths;
import weir.functions.number.Rounding;
import weir.functions.number.WholeNumbers;
import weir.functions.operator.Arithmetic;
import weir.functions.operator.Cast;
import weir.functions.operator.Choice;
import weir.functions.operator.Comparison;
import weir.functions.operator.Logic;
import weir.functions.operator.Membership;
import weir.functions.text.Building;
import weir.functions.text.Characters;
import weir.functions.text.Concat;
import weir.functions.text.Digests;
import weir.functions.text.Like;
import weir.functions.text.Regex;
import weir.functions.text.TextFunctions;
import weir.functions.time.TimeFunctions;
import weir.functions.time.TimeNumbers;
import weir.functions.time.TimeText;

/** The stock operators and scalar functions. */
@Component(service = Library.class)
public final class ScalarLibrary implements Library {
    @Override
    public List<Plugin> plugins() {
        return Stream.of(
                        Arithmetic.definitions(),
                        Comparison.definitions(),
                        Logic.definitions(),
                        Choice.definitions(),
                        List.of(Membership.definition(), Cast.definition(), Cast.isDecimal()),
                        Maths.definitions(),
                        Rounding.definitions(),
                        WholeNumbers.definitions(),
                        List.of(Buckets.definition()),
                        Like.definitions(),
                        TextFunctions.definitions(),
                        Characters.definitions(),
                        Digests.definitions(),
                        Regex.definitions(),
                        Building.definitions(),
                        List.of(Concat.values()),
                        TimeText.definitions(),
                        TimeNumbers.definitions(),
                        TimeFunctions.definitions())
                .<Plugin>flatMap(List::stream)
                .toList();
    }
}
