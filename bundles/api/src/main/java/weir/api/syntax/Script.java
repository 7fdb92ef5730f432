package weir.api.syntax;

import java.nio.file.Path;

/**
 * A text in some language.
 *
 * @param name what errors call it; its extension picks the language, and one that no language claims means CQL
 * @param folder what paths in it are relative to
 */
public record Script(String name, String text, Path folder) {}
