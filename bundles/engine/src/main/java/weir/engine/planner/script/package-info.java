/** Carries out a script's statements against a catalog, and plans running queries again where they must follow. */
@NullMarked
package weir.engine.planner.script;

import org.jspecify.annotations.NullMarked;
