package weir.sketches;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Reads the arguments of a call that must be constants. For a wrong one it notes an objection, and gives a stand-in. */
final class SketchArgumentReader {
    private final List<Expression> arguments;
    private final List<String> objections = new ArrayList<>();

    SketchArgumentReader(List<Expression> arguments) {
        this.arguments = arguments;
    }

    /** A whole number that the call may leave out. */
    int whole(int position, String name, int least, int most, int usual) {
        if (position >= arguments.size() || arguments.get(position).type() != Type.BIGINT) {
            return usual;
        }
        String objection = name + " must be a constant from " + least + " to " + most + ", such as " + usual;
        return read(position, Long.class, number -> number >= least && number <= most, objection)
                .map(Long::intValue)
                .orElse(usual);
    }

    double fraction(int position) {
        String objection = "the fraction must be a constant from 0 to 1, such as 0.95";
        return read(position, Double.class, number -> number >= 0 && number <= 1, objection)
                .orElse(0.0);
    }

    /** The text that may end the call, or else a comma. */
    String separator() {
        int last = arguments.size() - 1;
        if (last == 0 || arguments.get(last).type() != Type.STRING) {
            return ",";
        }
        return read(last, String.class, text -> true, "the separator must be a constant text, such as ', '")
                .orElse(",");
    }

    void require(boolean holds, String objection) {
        if (!holds) {
            objections.add(objection);
        }
    }

    /** The first objection to what has been read. */
    Optional<String> objection() {
        return objections.stream().findFirst();
    }

    private <T> Optional<T> read(int position, Class<T> boxed, Predicate<T> allowed, String objection) {
        Optional<T> value = arguments.get(position) instanceof Expression.Literal literal
                ? Optional.ofNullable(literal.value()).map(boxed::cast).filter(allowed)
                : Optional.empty();
        require(value.isPresent(), objection);
        return value;
    }
}
