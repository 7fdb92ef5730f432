package weir.engine.planner.plugins;

import java.util.List;
import weir.api.bind.DeclarationKind;
import weir.api.bind.Macro;
import weir.api.bind.Rewrite;
import weir.api.function.AggregateFunction;
import weir.api.function.ScalarFunction;
import weir.api.io.Format;
import weir.api.io.Transport;
import weir.api.load.SchedulingPolicy;
import weir.api.load.Shedder;
import weir.api.operator.OperatorKind;
import weir.api.plugin.Plugin;
import weir.api.syntax.Language;
import weir.api.window.WindowKind;

/**
 * A kind of plug-in.
 *
 * @param word what messages and listings call one
 */
public record ExtensionPoint<P extends Plugin>(String word, Class<P> type) {
    public static final ExtensionPoint<Language> LANGUAGE = new ExtensionPoint<>("language", Language.class);
    public static final ExtensionPoint<DeclarationKind> DECLARATION =
            new ExtensionPoint<>("declaration", DeclarationKind.class);
    public static final ExtensionPoint<Rewrite> REWRITE = new ExtensionPoint<>("rewrite", Rewrite.class);
    public static final ExtensionPoint<OperatorKind> OPERATOR = new ExtensionPoint<>("operator", OperatorKind.class);
    public static final ExtensionPoint<WindowKind> WINDOW = new ExtensionPoint<>("window", WindowKind.class);
    public static final ExtensionPoint<ScalarFunction> FUNCTION =
            new ExtensionPoint<>("function", ScalarFunction.class);
    public static final ExtensionPoint<Macro> MACRO = new ExtensionPoint<>("macro", Macro.class);
    public static final ExtensionPoint<AggregateFunction> AGGREGATE =
            new ExtensionPoint<>("aggregate", AggregateFunction.class);
    public static final ExtensionPoint<Format> FORMAT = new ExtensionPoint<>("format", Format.class);
    public static final ExtensionPoint<Transport> TRANSPORT = new ExtensionPoint<>("transport", Transport.class);

    public static final ExtensionPoint<Shedder> SHEDDER = new ExtensionPoint<>("shedder", Shedder.class);
    public static final ExtensionPoint<SchedulingPolicy> SCHEDULER =
            new ExtensionPoint<>("scheduler", SchedulingPolicy.class);

    static final List<ExtensionPoint<?>> ALL = List.of(
            LANGUAGE,
            DECLARATION,
            REWRITE,
            OPERATOR,
            WINDOW,
            FUNCTION,
            MACRO,
            AGGREGATE,
            FORMAT,
            TRANSPORT,
            SHEDDER,
            SCHEDULER);

    static <P extends Plugin> ExtensionPoint<P> of(Class<P> type) {
        return ALL.stream()
                .filter(point -> point.type.isAssignableFrom(type))
                .findFirst()
                .map(point -> new ExtensionPoint<>(point.word, type))
                .orElseThrow(() -> new IllegalArgumentException(type.getName() + " is no extension point"));
    }
}
