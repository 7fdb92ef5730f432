package weir.engine.planner.stored;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.TimeAmount;
import weir.engine.planner.expression.TermBinder;

/** A plan as versioned bytes: its distinct steps, each after its inputs, which it names by their numbers. */
public final class PlanCodec {
    private static final int VERSION = 1;

    private PlanCodec() {}

    public static byte[] write(Plan plan) {
        var out = new StateWriter();
        out.writeInt(VERSION);
        List<Plan> steps = plan.steps();
        out.writeList(steps, step -> {
            out.writeString(step.kind());
            writeParameters(out, step.parameters());
            out.writeInts(step.inputs().stream().mapToInt(steps::indexOf).toArray());
            out.writeInt(step.carriedInputs());
            out.writeList(step.own().fields(), field -> {
                out.writeString(field.name());
                out.writeString(field.type().name());
            });
        });
        return out.toBytes();
    }

    public static Plan read(byte[] bytes) {
        var in = new StateReader(bytes, VERSION);
        int version = in.readInt();
        if (version != VERSION) {
            throw new RunException(
                    "a stored plan has version " + version + ", which this Weir cannot read; use a newer one");
        }
        var steps = new ArrayList<Plan>();
        for (int left = in.readInt(); left > 0; left--) {
            steps.add(new Plan(
                    in.readString(),
                    readParameters(in),
                    Arrays.stream(in.readInts()).mapToObj(steps::get).toList(),
                    in.readInt(),
                    new Schema(in.readList(() -> new Field(in.readString(), Type.valueOf(in.readString()))))));
        }
        return steps.get(steps.size() - 1);
    }

    private static void writeParameters(StateWriter out, Parameters parameters) {
        out.writeList(parameters.asMap().entrySet(), entry -> {
            out.writeString(entry.getKey());
            writeValue(out, entry.getValue());
        });
    }

    private static Parameters readParameters(StateReader in) {
        Parameters parameters = Parameters.NONE;
        for (int left = in.readInt(); left > 0; left--) {
            parameters = parameters.with(in.readString(), readValue(in));
        }
        return parameters;
    }

    private static void writeValue(StateWriter out, Object value) {
        if (value instanceof List<?> list) {
            out.writeString("list");
            out.writeList(list, element -> writeValue(out, element));
        } else if (value instanceof Parameters parameters) {
            out.writeString("parameters");
            writeParameters(out, parameters);
        } else if (value instanceof TimeAmount amount) {
            out.writeString("duration");
            out.writeLong(amount.amount());
            out.writeString(amount.unit().name());
        } else if (value instanceof Assignment assignment) {
            out.writeString("assignment");
            out.writeString(assignment.name());
            writeValue(out, assignment.expression());
        } else if (value instanceof Expression expression) {
            writeExpression(out, expression);
        } else {
            out.writeString("plain");
            out.writeColumn(Column.repeat(TermBinder.literal(value).type(), value, 1));
        }
    }

    private static void writeExpression(StateWriter out, Expression expression) {
        if (expression instanceof Expression.Literal literal) {
            out.writeString("literal");
            out.writeColumn(Column.repeat(literal.type(), literal.value(), 1));
        } else if (expression instanceof Expression.Reference reference) {
            out.writeString("column");
            out.writeString(reference.name());
            out.writeString(reference.type().name());
        } else if (expression instanceof Expression.Call call) {
            out.writeString("call");
            out.writeString(call.function());
            out.writeList(call.arguments(), argument -> writeExpression(out, argument));
            out.writeString(call.type().name());
        } else {
            throw new IllegalArgumentException("a plan with a marker is not finished: " + expression);
        }
    }

    private static Object readValue(StateReader in) {
        String tag = in.readString();
        return switch (tag) {
            case "list" -> in.readList(() -> readValue(in));
            case "parameters" -> readParameters(in);
            case "duration" -> new TimeAmount(in.readLong(), TimeAmount.Unit.valueOf(in.readString()));
            case "assignment" -> new Assignment(in.readString(), (Expression) readValue(in));
            case "plain" -> requireNonNull(in.readColumn().value(0));
            case "literal" -> {
                Column value = in.readColumn();
                yield new Expression.Literal(value.value(0), value.type());
            }
            case "column" -> new Expression.Reference(in.readString(), Type.valueOf(in.readString()));
            case "call" ->
                new Expression.Call(
                        in.readString(), in.readList(() -> (Expression) readValue(in)), Type.valueOf(in.readString()));
            default ->
                throw new RunException("a stored plan is damaged: it holds a value of the unknown kind '" + tag + "'");
        };
    }
}
