package weir.api.bind;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.syntax.Name;

/**
 * {@code CREATE kind ON relation [(columns)] [FROM from] [WITH (options)]}, with its relations bound.
 *
 * @param relation its plan has been wrapped by the earlier declarations, the first innermost
 * @param folder what paths in the options are relative to
 */
public record Declaration(
        Name kind,
        Operand relation,
        List<Name> columns,
        @Nullable Operand from,
        Options options,
        Path folder) {}
