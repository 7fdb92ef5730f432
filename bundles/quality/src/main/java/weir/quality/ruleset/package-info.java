/** A metric's rules and their results, as both Jena's engine and the compiled rules see them. */
@NullMarked
package weir.quality.ruleset;

import org.jspecify.annotations.NullMarked;
