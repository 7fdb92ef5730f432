/** Quality attributes, declared in an ontology and judged by Jena rules. */
@NullMarked
package weir.quality;

import org.jspecify.annotations.NullMarked;
