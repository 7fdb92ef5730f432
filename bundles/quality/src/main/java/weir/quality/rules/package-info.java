/** Reads and checks Jena rules, and runs them on Jena's engine. */
@NullMarked
package weir.quality.rules;

import org.jspecify.annotations.NullMarked;
