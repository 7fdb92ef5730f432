/** Loads ontologies, and checks their vocabulary. */
@NullMarked
package weir.quality.ontology;

import org.jspecify.annotations.NullMarked;
