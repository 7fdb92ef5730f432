/** The guesses, written as a script, a roster and an ontology. */
@NullMarked
package weir.init.draft;

import org.jspecify.annotations.NullMarked;
