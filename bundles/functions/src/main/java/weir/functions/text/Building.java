package weir.functions.text;

import static weir.api.data.Type.STRING;

import java.util.LinkedHashSet;
import java.util.List;
import weir.api.function.Signature;
import weir.functions.kernel.Definition;

/** The functions whose result may be longer than their arguments. */
public final class Building {
    private Building() {}

    public static List<Definition> definitions() {
        var pairs = new LinkedHashSet<>(List.of(Signature.of(STRING, STRING, STRING)));
        pairs.addAll(Signature.forEachType(type -> Signature.of(STRING, STRING, type)));
        pairs.addAll(Signature.forEachType(type -> Signature.of(STRING, type, STRING)));
        return List.of(Definition.byRow(
                "||",
                "A text joined to another value.",
                List.copyOf(pairs),
                (row, results) -> results.addString(row.spell(0) + row.spell(1))));
    }
}
