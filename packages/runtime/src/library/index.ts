export const openVillage = undefined
