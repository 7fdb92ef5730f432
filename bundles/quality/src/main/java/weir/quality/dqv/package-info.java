/** Results in the W3C Data Quality Vocabulary. */
@NullMarked
package weir.quality.dqv;

import org.jspecify.annotations.NullMarked;
