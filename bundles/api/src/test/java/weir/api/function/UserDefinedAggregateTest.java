package weir.api.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

class UserDefinedAggregateTest {
    private static final class Joined implements SimpleAggregate<StringBuilder> {
        @Override
        public Description describe() {
            return Description.of("joined", "All the texts.");
        }

        @Override
        public List<Signature> signatures() {
            return List.of(Signature.of(Type.STRING, Type.STRING));
        }

        @Override
        public StringBuilder create() {
            return new StringBuilder();
        }

        @Override
        public StringBuilder add(StringBuilder state, List<Object> arguments) {
            return state.append(arguments.get(0));
        }

        @Override
        public StringBuilder merge(StringBuilder state, StringBuilder later) {
            return state.append(later);
        }

        @Override
        public Object result(StringBuilder state) {
            return state.toString();
        }

        @Override
        public void write(StringBuilder state, StateWriter out) {
            out.writeString(state.toString());
        }

        @Override
        public StringBuilder read(StateReader in) {
            return new StringBuilder(in.readString());
        }

        @Override
        public long footprint(StringBuilder state) {
            return state.length();
        }
    }

    @Test
    void theFootprintFollowsStatesThatChangeInPlace() {
        Accumulator groups = new Joined().accumulator(List.of(), Type.STRING);
        groups.reserve(2);
        groups.add(new int[] {0, 1, 0}, Batch.at(0, List.of(Column.of(Type.STRING, List.of("ab", "cde", "f"))), 3));
        assertThat(groups.footprint()).isEqualTo(6);

        groups.merge(1, groups, 0);
        groups.clear(0);
        var saved = new StateWriter();
        groups.save(saved);
        Accumulator restored = new Joined().accumulator(List.of(), Type.STRING);
        restored.restore(new StateReader(saved.toBytes(), 1));

        assertThat(restored.results(new int[] {1}).value(0)).isEqualTo("cdeabf");
        assertThat(List.of(groups.footprint(), restored.footprint())).containsOnly(6L);
    }
}
