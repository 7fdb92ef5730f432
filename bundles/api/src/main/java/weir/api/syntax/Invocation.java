package weir.api.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A window or an operator, by name, with arguments that the engine matches to its parameters. */
public record Invocation(Name name, List<Argument> arguments) {
    /** {@code value}, which goes by position, or {@code name => value}. */
    public record Argument(@Nullable Name name, Term value) {}
}
