/** Loads ontologies, and turns the metrics in them into definitions. */
@NullMarked
package weir.quality.ontology;

import org.jspecify.annotations.NullMarked;
