/** CREATE QUALITY: turns the metrics of an ontology into definitions. */
@NullMarked
package weir.quality.declaration;

import org.jspecify.annotations.NullMarked;
