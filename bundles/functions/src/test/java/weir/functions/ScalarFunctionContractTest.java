package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Plugin;
import weir.api.problem.RunException;

/** What holds for each signature of each scalar function. */
class ScalarFunctionContractTest {
    private final FunctionCallHarness calls = new FunctionCallHarness("Europe/Berlin");

    @Test
    void noTwoShareAName() {
        assertThat(FunctionCallHarness.all(Plugin.class))
                .extracting(plugin -> plugin.describe().name())
                .doesNotHaveDuplicates();
    }

    @Test
    void eachDeferredFunctionHasADefinitionAndEachDefinitionAName() {
        assertThat(DeferredFunction.all())
                .extracting(function -> function.describe().name())
                .containsExactlyInAnyOrderElementsOf(DeferredFunction.Definitions.BY_NAME.keySet());
    }

    @Test
    void theManualNamesEachFunctionThatUsersCall() throws IOException {
        String manual = Files.readString(Path.of("../../docs/functions.md"))
                + Files.readString(Path.of("../../docs/nested.md"));
        Set<String> spelledOtherwise = Set.of(
                "and",
                "or",
                "not",
                "negate",
                "is_null",
                "is_distinct",
                "similar_to",
                "not_distinct",
                "single_value",
                "in",
                "like",
                "ilike",
                "add_time",
                "subscript",
                "ordered_values",
                "field",
                "array",
                "any_element",
                "all_elements",
                "join_texts");
        assertThat(FunctionCallHarness.all(Plugin.class))
                .extracting(plugin -> plugin.describe().name())
                .filteredOn(name -> name.matches("\\w+") && !spelledOtherwise.contains(name))
                .allSatisfy(name -> assertThat(manual).containsPattern("`" + name.toUpperCase(Locale.ROOT) + "[(`]"));
    }

    @TestFactory
    Stream<DynamicTest> aRowsValueDependsOnNeitherItsBatchNorItsCodingNorWhatIsConstant() {
        return FunctionCallHarness.all(ScalarFunction.class).stream()
                .map(function -> DynamicTest.dynamicTest(function.describe().name(), () -> {
                    var random = new Random(function.describe().name().hashCode());
                    for (Signature signature : signaturesOf(function)) {
                        int rounds = 0;
                        for (int attempt = 0; attempt < 20_000 && rounds < 12; attempt++) {
                            var call = new Expression.Call(
                                    function.describe().name(), arguments(signature, random), signature.result());
                            if (function.objection(call.arguments()).isEmpty()) {
                                check(call, random);
                                rounds++;
                            }
                        }
                        assertThat(rounds).as("valid calls of %s", signature).isEqualTo(12);
                    }
                }));
    }

    /** Those that it lists, and those that it has for one or two DECIMALs or INTERVALs. */
    private static List<Signature> signaturesOf(ScalarFunction function) {
        Type narrow = Type.decimal(6, 2);
        Type wide = Type.decimal(38, 18);
        Stream<Signature> special = Stream.of(
                        List.of(narrow),
                        List.of(wide),
                        List.of(narrow, wide),
                        List.of(wide, narrow),
                        List.of(narrow, narrow),
                        List.of(narrow, Type.BIGINT),
                        List.of(Type.INTERVAL, Type.INTERVAL))
                .map(types -> types.stream()
                        .map(type -> FunctionCallHarness.column(0, type))
                        .toList())
                .flatMap(given -> function.signaturesFor(given).stream())
                .filter(signature -> !signature.result().isNested()
                        && signature.parameters().stream().noneMatch(Type::isNested));
        return Stream.concat(function.signatures().stream(), special).distinct().toList();
    }

    private static List<Expression> arguments(Signature signature, Random random) {
        var arguments = new ArrayList<Expression>();
        for (Type type : FunctionCallHarness.parameters(signature, 1 + random.nextInt(4))) {
            arguments.add(
                    random.nextInt(3) == 0
                            ? new Expression.Literal(EdgeCaseValues.pick(type, random), type)
                            : FunctionCallHarness.column(arguments.size(), type));
        }
        return arguments;
    }

    /** Works out rows one by one from literals, and then those that have a value all together. */
    private void check(Expression.Call call, Random random) {
        var rows = new ArrayList<List<Expression.Literal>>();
        var expected = new ArrayList<Object>();
        Evaluator evaluator = calls.compile(call);
        for (int row = 0; row < 40; row++) {
            List<Expression.Literal> literals = call.arguments().stream()
                    .map(argument -> argument instanceof Expression.Literal literal
                            ? literal
                            : new Expression.Literal(EdgeCaseValues.pick(argument.type(), random), argument.type()))
                    .toList();
            var constant = new Expression.Call(call.function(), List.<Expression>copyOf(literals), call.type());
            if (FunctionCallHarness.objection(constant).isPresent()) {
                continue;
            }
            try {
                expected.add(calls.value(constant));
                rows.add(literals);
            } catch (RunException noValue) {
                Batch alone = batch(call, List.of(literals), random);
                assertThatThrownBy(() -> evaluator.evaluate(alone), "%s", constant)
                        .isInstanceOf(RunException.class);
            }
        }
        Batch all = batch(call, rows, random);
        int cut = random.nextInt(all.size() + 1);
        for (int[] range : new int[][] {{0, cut}, {cut, all.size()}, {0, all.size()}, {cut, cut}, {0, cut}}) {
            Column results = evaluator.evaluate(all.slice(range[0], range[1]));
            assertThat(results.type()).isEqualTo(call.type());
            assertThat(FunctionCallHarness.values(results))
                    .as("%s on %s", call, rows)
                    .isEqualTo(expected.subList(range[0], range[1]));
        }
    }

    private static Batch batch(Expression.Call call, List<List<Expression.Literal>> rows, Random random) {
        List<Column> columns = IntStream.range(0, call.arguments().size())
                .mapToObj(index -> EdgeCaseValues.column(
                        call.arguments().get(index).type(),
                        rows.stream().map(row -> row.get(index).value()).toList(),
                        random))
                .toList();
        return Batch.at(0, columns, rows.size());
    }

    @Test
    void aDictionaryMayBeFilledLater() {
        String[] dictionary = {"a", null, null};
        Evaluator upper = calls.compile(FunctionCallHarness.call(
                "upper", FunctionCallHarness.call("trim", FunctionCallHarness.column(0, Type.STRING))));
        Column before =
                upper.evaluate(FunctionCallHarness.batch(StringColumn.coded(dictionary, new int[] {0, 0, 2, 0})));
        dictionary[1] = " b";
        Column after =
                upper.evaluate(FunctionCallHarness.batch(StringColumn.coded(dictionary, new int[] {1, 0, 2, 1})));

        assertThat(FunctionCallHarness.values(before)).containsExactly("A", "A", null, "A");
        assertThat(FunctionCallHarness.values(after)).containsExactly("B", "A", null, "B");
        assertThat(((StringColumn) after).entries()).isSameAs(((StringColumn) before).entries());
    }

    @Test
    void anEntryThatFailedOnceFailsAgain() {
        Evaluator cast =
                calls.compile(FunctionCallHarness.cast(FunctionCallHarness.column(0, Type.STRING), Type.BIGINT));
        Batch rows = FunctionCallHarness.batch(StringColumn.coded(new String[] {"1", "x"}, new int[] {0, 1, 0}));

        assertThatThrownBy(() -> cast.evaluate(rows)).hasMessageContaining("c0 is 'x'");
        assertThatThrownBy(() -> cast.evaluate(rows)).hasMessageContaining("c0 is 'x'");
        assertThat(FunctionCallHarness.values(cast.evaluate(rows.slice(0, 1)))).containsExactly(1L);
    }
}
