package weir.engine.planner.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.name;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.function.SimpleFunction;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.engine.fakes.FakeQueryEnvironments;

class OverloadResolverTest {
    private static final Expression WHOLE = new Expression.Reference("k", Type.BIGINT);

    private final OverloadResolver resolver = new OverloadResolver(new FakeQueryEnvironments()
            .with(
                    new FakeFunction(
                            "plus",
                            List.of(
                                    Signature.of(Type.DOUBLE, Type.DOUBLE, Type.DOUBLE),
                                    Signature.of(Type.BIGINT, Type.BIGINT, Type.BIGINT))),
                    new FakeFunction("hour", List.of(Signature.of(Type.BIGINT, Type.TIMESTAMP))),
                    new FakeFunction("cast", List.of(Signature.of(Type.DOUBLE, Type.BIGINT))))
            .planning("time_zone", "+02:00"));

    private record FakeFunction(String name, List<Signature> signatures) implements SimpleFunction {
        @Override
        public Description describe() {
            return Description.of(name, "Gives its first argument.");
        }

        @Override
        public Object apply(List<Object> arguments) {
            return arguments.get(0);
        }
    }

    @Test
    void aNullTakesTheTypeOfItsNeighbourAndWidensNothing() {
        assertThat(call("plus", WHOLE, new Expression.Literal(null, Type.STRING)))
                .isEqualTo(new Expression.Call(
                        "plus", List.of(WHOLE, new Expression.Literal(null, Type.BIGINT)), Type.BIGINT));
    }

    @Test
    void aWholeNumberBesideAFractionIsWidened() {
        Expression half = new Expression.Literal(0.5, Type.DOUBLE);

        assertThat(call("PLUS", WHOLE, half))
                .isEqualTo(new Expression.Call(
                        "plus", List.of(new Expression.Call("cast", List.of(WHOLE), Type.DOUBLE), half), Type.DOUBLE));
    }

    @Test
    void aQuotedTimeIsReadInTheZoneOfTheQuery() {
        assertThat(call("hour", new Expression.Literal("1970-01-01 03:00", Type.STRING)))
                .isEqualTo(new Expression.Call(
                        "hour", List.of(new Expression.Literal(3_600_000L, Type.TIMESTAMP)), Type.BIGINT));
    }

    @Test
    void argumentsThatFitNoSignatureAreRefusedWithThoseThatWould() {
        assertThatThrownBy(() -> call("hour", WHOLE))
                .hasMessageContaining("'hour' cannot take (BIGINT); it takes (TIMESTAMP)");
    }

    private Expression call(String function, Expression... arguments) {
        return resolver.call(name(function), List.of(arguments));
    }
}
