package weir.api.algebra;

import weir.api.plan.Parameters;

/** A window by name, with its bound arguments. */
public record WindowCall(String name, Parameters arguments) {
    public static WindowCall of(Parameters parameters) {
        return new WindowCall(parameters.text("name"), parameters.get("arguments", Parameters.class));
    }

    public Parameters parameters() {
        return Parameters.NONE.with("name", name).with("arguments", arguments);
    }

    @Override
    public String toString() {
        return name + "(" + arguments + ")";
    }
}
