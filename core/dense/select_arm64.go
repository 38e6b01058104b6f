package dense

const hasVectors = true // Go itself needs NEON
